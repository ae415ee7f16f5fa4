// On each kind of CPU, the SIMD loops agree with the scalar ones, and those give the same bits.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {file, root} from '../support/lope.mjs';
import {arm64, compile, needs, run, wasm} from './tools.mjs';

// The SIMD loops are all in the core, and one file builds sooner than many. The decoder and the
// walker meet the same CPUs in release/golden.test.mjs.
const playing = fs.readdirSync(path.join(root, 'runtime/core')).filter(name => name.endsWith('.c')).map(name => `core/${name}`);
const source = file('twins.c', [...playing, '../tests/runtime/creature.c', '../tests/runtime/programs/twins.c']
  .map(name => `#include "${name}"\n`).join(''));
const twins = ['-I', path.join(root, 'runtime/include'), '-I', path.join(root, 'runtime'), source];

const scalarHash = run(compile('cc', '-DLOPE_NO_SIMD', ...twins)).trim().split(' ')[2];

function check(output, expected) {
  const [name, difference, hash] = output.trim().split(' ');
  assert.equal(name, expected);
  assert.ok(Number(difference) < 1e-4, `${name} is ${difference} from its scalar twin`);
  assert.equal(hash, scalarHash);
}

test('one x86 build runs with AVX2 and without', process.arch === 'x64' ? needs('clang', 'qemu-x86_64') : {skip: 'needs x86'}, () => {
  const program = compile('clang', ...twins);
  check(run('qemu-x86_64', '-cpu', 'core2duo', program), 'sse2');
  check(run('qemu-x86_64', '-cpu', 'max', program), 'avx2');
});

test('NEON', arm64.needs, () => check(arm64.run(arm64.compile(...twins)), 'neon'));

test('WebAssembly', wasm.needs, () => check(wasm.run(wasm.compile(...twins)), 'wasm'));
