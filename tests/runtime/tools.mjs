// Builds C programs for the CPUs that the runtime supports, and runs them there.
import fs from 'node:fs';
import path from 'node:path';
import {file, folder, root} from '../support/lope.mjs';
import {needs, run} from '../support/tools.mjs';

export {needs, run};

/** Compiles and links strict C99, as a game that wants the same bits everywhere would. Gives the program's path. */
export function compile(compiler, ...words) {
  const program = path.join(folder(), 'program');
  run(compiler, '-std=c99', '-O1', '-Wall', '-Wextra', '-Werror', '-ffp-contract=off', ...words, '-lm', '-o', program);
  return program;
}

// The SIMD loops are all in the core, and one file builds sooner than many. The decoder and the
// walker meet the same CPUs in release/golden.test.mjs.
const playing = fs.readdirSync(path.join(root, 'runtime/core')).filter(name => name.endsWith('.c')).map(name => `core/${name}`);
const source = file('twins.c', [...playing, '../tests/runtime/creature.c', '../tests/runtime/programs/twins.c']
  .map(name => `#include "${name}"\n`).join(''));
/** What to compile for a program that compares the SIMD loops with the scalar ones. */
export const twins = ['-I', path.join(root, 'runtime/include'), '-I', path.join(root, 'runtime'), source];

export const arm64 = {
  needs: needs('clang', 'ld.lld', 'qemu-aarch64', '/usr/aarch64-linux-gnu/lib/libc.a'),
  compile: (...words) => compile('clang', '--target=aarch64-linux-gnu', '-fuse-ld=lld', '-static', ...words),
  run: (program, ...words) => run('qemu-aarch64', program, ...words),
};

const WASI_HOST = `
  const [folder, ...args] = process.argv.slice(2);
  const wasi = new (require('node:wasi').WASI)({version: 'preview1', args, preopens: {[folder]: folder}});
  const code = new WebAssembly.Module(require('node:fs').readFileSync(args[0]));
  process.exitCode = wasi.start(new WebAssembly.Instance(code, {wasi_snapshot_preview1: wasi.wasiImport}));`;

/** Its programs can read the files in tests/. */
export const wasm = {
  needs: needs('clang', 'wasm-ld', '/usr/lib/wasm32-wasi/libc.a'),
  compile: (...words) => compile('clang', '--target=wasm32-wasi', '-msimd128', ...words),
  run: (program, ...words) => run(process.execPath, '--experimental-wasi-unstable-preview1',
    file('host.cjs', WASI_HOST), path.join(root, 'tests'), program, ...words),
};
