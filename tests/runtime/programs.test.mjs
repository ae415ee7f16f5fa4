// The examples and the benchmark.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, file, make, MANNEQUIN, root} from '../support/lope.mjs';
import {assertPlaysWalk, hero} from './play_example.mjs';
import {compile, run} from './tools.mjs';

const play = path.join(build, 'examples/play');
test('the first example plays what dump prints, and says what is wrong', () => {
  assertPlaysWalk(play);
  const cut = file('cut.lope', fs.readFileSync(hero).subarray(0, 200));
  for (const [words, problem] of [[[cut, 'walk', 'Hips'], /cut short/], [[hero, 'fly', 'Hips'], /fly: no such clip/]]) {
    const {status, stderr} = spawnSync(play, words, {encoding: 'utf8'});
    assert.equal(status, 1);
    assert.match(stderr, problem);
  }
});

const coins = path.join(build, 'examples/coins');
test('the game plays itself: up the stairs, over the gap, onto the ledge and back', {skip: !fs.existsSync(coins) && 'needs SDL2'}, () => {
  const {status, stdout, stderr} = spawnSync(coins, [hero, '60'], {encoding: 'utf8', env: {...process.env, SDL_VIDEODRIVER: 'dummy'}});
  assert.equal(status, 0, stderr);
  const [score, steps, jumps, falls] = stdout.match(/\d+/g).map(Number);
  assert.ok(score > 8 && steps >= 60 && steps <= 200 && jumps >= 3 && falls === 0, stdout);
});

test("the C guide's code compiles, and its hero walks and jumps", () => {
  const guide = fs.readFileSync(path.join(root, 'docs/guides/c-game.md'), 'utf8');
  const source = file('guide.c', `${[...guide.matchAll(/```c\n([^]*?)```/g)].map(([, code]) => code).join('')}
    #include <stdio.h>
    int main(void) {
      static char bytes[1 << 16];
      Hero hero;
      if (hero_load(&hero, bytes, fread(bytes, 1, sizeof bytes, fopen(${JSON.stringify(hero)}, "rb")))) return 1;
      lope_mat4 world;
      for (int frame = 0; frame < 87; frame++) world = hero_update(&hero, (lope_vec3){1, 0, 0}, frame == 60, false, 1.0f / 60);
      hero_free(&hero);
      printf("%f %f", world.m[12], world.m[13]);
    }`);
  const program = compile('cc', '-O0', '-I', path.join(build, 'dist'), source, path.join(build, 'dist/lope.c'));
  const [x, y] = run(program).split(' ').map(Number);
  assert.ok(x > 0.8 && x < 1.45 && Math.abs(y - 1) < 0.02, `${x}, ${y}`);
});

test('the benchmark does each kind of work, and refuses what it cannot', () => {
  const bench = (...words) => spawnSync(path.join(build, 'lope-bench'), words, {encoding: 'utf8'});
  for (const work of ['update', 'sample', 'seek', 'skin', 'normals', 'walk'])
    assert.equal(bench(work, hero, '3').status, 0, work);
  assert.equal(bench('update', hero, '3', 'plain').status, 0);
  assert.equal(bench('update', hero, 'many').status, 2);
  assert.match(bench('walk', make('.lope', MANNEQUIN, '--clip', 'walk', '--figure', 'stick'), '3').stderr, /has no gait/);
  assert.match(bench(file('empty.lope', 'nothing')).stderr, /empty\.lope: this is not a packed character/);
});
