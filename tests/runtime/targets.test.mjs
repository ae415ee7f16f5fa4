// On each kind of CPU, the SIMD loops agree with the plain ones, and those give the same bits.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {file, folder, root} from '../support/lope.mjs';
import {needs, run} from './tools.mjs';

// Playing needs neither the decoder nor the walker, and one file builds sooner than many.
const playing = fs.readdirSync(path.join(root, 'runtime/core')).filter(name => name.endsWith('.c')).map(name => `core/${name}`);
const source = file('twins.c', [...playing, '../tests/runtime/creature.c', '../tests/runtime/programs/twins.c']
  .map(name => `#include "${name}"\n`).join(''));

function compile(compiler, ...flags) {
  const program = path.join(folder(), 'twins');
  run(compiler, '-std=c99', '-O1', '-Wall', '-Wextra', '-Werror', '-ffp-contract=off', ...flags,
    '-I', path.join(root, 'runtime/include'), '-I', path.join(root, 'runtime'), source, '-lm', '-o', program);
  return program;
}

const plainHash = run(compile('cc', '-DLOPE_NO_SIMD')).trim().split(' ')[2];

function check(output, expected) {
  const [name, difference, hash] = output.trim().split(' ');
  assert.equal(name, expected);
  assert.ok(Number(difference) < 1e-4, `${name} is ${difference} from its plain twin`);
  assert.equal(hash, plainHash);
}

const needsFile = (options, name) => fs.existsSync(name) ? options : {skip: `needs ${name}`};

test('one x86 build runs with AVX2 and without', process.arch === 'x64' ? needs('clang', 'qemu-x86_64') : {skip: 'needs x86'}, () => {
  const program = compile('clang');
  check(run('qemu-x86_64', '-cpu', 'core2duo', program), 'sse2');
  check(run('qemu-x86_64', '-cpu', 'max', program), 'avx2');
});

test('NEON', needsFile(needs('clang', 'ld.lld', 'qemu-aarch64'), '/usr/aarch64-linux-gnu/lib/libc.a'), () => {
  check(run('qemu-aarch64', compile('clang', '--target=aarch64-linux-gnu', '-fuse-ld=lld', '-static')), 'neon');
});

test('WebAssembly', needsFile(needs('clang'), '/usr/lib/wasm32-wasi/libc.a'), () => {
  const program = compile('clang', '--target=wasm32-wasi', '-msimd128');
  const host = file('host.cjs', `
    const wasi = new (require('node:wasi').WASI)({version: 'preview1'});
    const code = new WebAssembly.Module(require('node:fs').readFileSync(process.argv[2]));
    wasi.start(new WebAssembly.Instance(code, {wasi_snapshot_preview1: wasi.wasiImport}));`);
  check(run(process.execPath, '--experimental-wasi-unstable-preview1', host, program), 'wasm');
});
