// The runtime as games take it: the two joined files, the examples, and the benchmark.
import assert from 'node:assert/strict';
import {spawnSync} from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, dump, file, folder, lope, make, MANNEQUIN, root} from '../support/lope.mjs';
import {needs, run} from './tools.mjs';

const hero = make('.lope', MANNEQUIN, '--gait', '--clip', 'walk', '--clip', 'run', '--figure', 'stick');
const play = path.join(build, 'examples/play');
const numbers = text => text.match(/-?\d+\.\d+/g).map(Number);

function assertPlaysWalk(program) {
  const lines = run(program, hero, 'walk', 'leftfoot').trimEnd().split('\n');
  assert.equal(lines.length, 11);
  const [time, x, y, z, top] = numbers(lines[3]);
  const at = [hero, '--clip', 'walk', '--at', time];
  const foot = dump(...at, '--joints')[0].find(joint => joint.name === 'LeftFoot');
  assert.ok(Math.hypot(x - foot.x, y - foot.y, z - foot.z) < 1e-3, lines[3]);
  assert.ok(Math.abs(top - Math.max(...dump(...at, '--vertices')[0].map(vertex => vertex.y))) < 1e-3, lines[3]);
}

// Away from the repository, with nothing beside them.
const copied = folder(Object.fromEntries(['lope.h', 'lope.c'].map(name =>
  [name, fs.readFileSync(path.join(build, 'dist', name))])));

function compileJoined(compiler, ...flags) {
  const object = path.join(folder(), 'lope.o');
  run(compiler, '-Wall', '-Wextra', '-Wpedantic', '-Wshadow', '-Werror', ...flags, '-c', path.join(copied, 'lope.c'), '-o', object);
  return object;
}

function linkExample(object) {
  const program = path.join(folder(), 'play');
  run('cc', '-I', copied, path.join(root, 'examples/play.c'), object, '-lm', '-o', program);
  return program;
}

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

test('the joined runtime is C99, with no allocation, I/O or globals', needs('nm'), () => {
  const object = compileJoined('cc', '-std=c99', '-O1', '-fno-stack-protector');
  assertPlaysWalk(linkExample(object));
  // The CPU's features are asked of the compiler's own library.
  const allowed = /^_?(mem(cpy|set|cmp|move)|str(len|cmp)|(sqrt|floor|fabs|ldexp)f?|__cpu_\w+|_GLOBAL_OFFSET_TABLE_)$/;
  for (const line of run('nm', '-P', object).trim().split('\n')) {
    const [name, kind] = line.split(' ');
    if (kind === 'U') assert.match(name, allowed);
    else if (kind === 'T') assert.match(name, /^_?lopei?_/);
    else assert.match(kind, /[tr]/, `${name} is data`);
  }
});

test('the joined runtime is C++ too', needs('c++'), () => {
  assertPlaysWalk(linkExample(compileJoined('c++', '-x', 'c++', '-std=c++11', '-fno-exceptions')));
  compileJoined('c++', '-x', 'c++', '-std=c++20', '-fsyntax-only');
});

test('without the walker it plays the clips beside a gait, in 24 kB of code', needs('gcc', 'size'), () => {
  const object = compileJoined('gcc', '-std=c99', '-Os', '-fno-asynchronous-unwind-tables', '-DLOPE_NO_WALKER');
  assertPlaysWalk(linkExample(object));
  const bytes = Number(run('size', object).match(/\d+/)[0]);
  assert.ok(process.arch !== 'x64' || bytes <= 24000, `${bytes} bytes`);
});

test('the runtime has the version of the project', () => {
  const [, version] = fs.readFileSync(path.join(root, 'CMakeLists.txt'), 'utf8').match(/project\(lope VERSION (\S+)/);
  assert.equal(lope('--version').trim(), `lope ${version}`);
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
