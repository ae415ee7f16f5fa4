// The runtime makes the same bits of the frozen characters on every CPU, and from day to day.
import assert from 'node:assert/strict';
import path from 'node:path';
import test from 'node:test';
import {arm64, compile, wasm} from '../runtime/tools.mjs';
import {build} from '../support/lope.mjs';
import {run} from '../support/tools.mjs';
import {CHARACTERS, program} from './frozen.mjs';

// Decoding and playing clips, as release 1 did. This never changes.
const PLAYBACK_HASH = '132e8c11440b552b';
// The same, and then steering and posing. When a change is meant to alter how the walker moves, and
// all three CPUs agree on the new hash, put it here and say why in the commit.
const GOLDEN_HASH = '674901c1c87d10b6';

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

for (const [name, cpu] of [['ARM64', arm64], ['WebAssembly', wasm]]) {
  test(name, cpu.needs, () => check(cpu.run(cpu.compile(...golden, joined), ...CHARACTERS)));
}
