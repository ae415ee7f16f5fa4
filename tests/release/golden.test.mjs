// The runtime makes the same bits of the frozen characters on every CPU, and from day to day.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import {arm64, compile, wasm} from '../runtime/tools.mjs';
import {build} from '../support/lope.mjs';
import {needs, run} from '../support/tools.mjs';
import {CHARACTERS, GOLDEN_HASH, PLAYBACK_HASH, program} from './frozen.mjs';

const golden = ['-I', path.join(build, 'dist'), program('golden.c')];
const joined = path.join(build, 'dist/lope.c');

function check(output) {
  const [playback, whole] = output.trimEnd().split('\n');
  assert.equal(playback, PLAYBACK_HASH, 'stored characters no longer decode or play as they did');
  assert.equal(whole, GOLDEN_HASH, `the walker moves differently: its hash here is ${whole}`);
}

test(`the library as it was built, on ${process.arch}`, () => {
  check(run(compile('cc', ...golden, path.join(build, 'runtime/liblope.a')), ...CHARACTERS));
});

test('as a compiler without GNU extensions sees it, such as MSVC', needs('clang'), () => {
  check(run(compile('clang', '-fgnuc-version=0', '-O0', ...golden, joined), ...CHARACTERS));
});

for (const [name, cpu] of [['ARM64', arm64], ['WebAssembly', wasm]]) {
  test(name, cpu.needs, () => check(cpu.run(cpu.compile(...golden, joined), ...CHARACTERS)));
}
