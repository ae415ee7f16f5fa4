// The examples and the benchmark.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, file, make, MANNEQUIN} from '../support/lope.mjs';
import {assertPlaysWalk, hero} from './play_example.mjs';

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
test('the game plays itself', {skip: !fs.existsSync(coins) && 'needs SDL2'}, () => {
  const {status, stdout, stderr} = spawnSync(coins, [hero, '30'], {encoding: 'utf8', env: {...process.env, SDL_VIDEODRIVER: 'dummy'}});
  assert.equal(status, 0, stderr);
  const [score, steps] = stdout.match(/\d+/g).map(Number);
  assert.ok(score >= 5 && steps >= 40 && steps <= 120, stdout);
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
