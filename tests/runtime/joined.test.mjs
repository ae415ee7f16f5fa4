// The runtime as games take it: dist/lope.h and dist/lope.c.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import {build, folder, root} from '../support/lope.mjs';
import {assertPlaysWalk} from './play_example.mjs';
import {needs, run} from './tools.mjs';

const NO_WALKER = '-DLOPE_NO_WALKER', NO_SIMD = '-DLOPE_NO_SIMD', NO_SURFACE = '-DLOPE_NO_SURFACE';
const C99 = ['-std=c99'], CXX11 = ['-x', 'c++', '-std=c++11', '-fno-exceptions'];

// Away from the repository, with nothing beside them.
const copied = folder(Object.fromEntries(['lope.h', 'lope.c'].map(name =>
  [name, fs.readFileSync(path.join(build, 'dist', name))])));

function compileJoined(compiler, ...flags) {
  const object = path.join(folder(), 'lope.o');
  run(compiler, '-Wall', '-Wextra', '-Wconversion', '-Wpedantic', '-Wshadow', '-Werror', ...flags, '-c', path.join(copied, 'lope.c'), '-o', object);
  return object;
}

function linkExample(object) {
  const program = path.join(folder(), 'play');
  run('cc', '-I', copied, path.join(root, 'examples/play.c'), object, '-lm', '-o', program);
  return program;
}

const symbolsOf = (object, ...flags) => run('nm', '-P', ...flags, object).trim().split('\n').map(line => line.split(' '));

function functionsIn(header) {
  const code = fs.readFileSync(path.join(root, 'runtime/include', header), 'utf8').replace(/\/\*.*?\*\//gs, '');
  return code.match(/\blope_\w+(?=\()/g);
}

// Clang reports an unused static function even if it is inline; GCC, one that is never defined.
for (const [compiler, ...language] of [['gcc', ...C99], ['clang', ...CXX11]]) {
  test(`in every configuration, ${compiler} ${language.join(' ')} has no warning and exports only the public API`, needs(compiler, 'nm'), () => {
    for (const options of [[], [NO_SIMD], [NO_WALKER], [NO_WALKER, NO_SIMD, NO_SURFACE]]) {
      const expected = [...functionsIn('lope_core.h'), ...(options.includes(NO_SURFACE) ? [] : functionsIn('lope_surface.h')),
        ...(options.includes(NO_WALKER) ? [] : ['lope_rig.h', 'lope_walker.h'].flatMap(functionsIn))];
      const exported = symbolsOf(compileJoined(compiler, ...language, ...options), '-g').filter(([, kind]) => kind === 'T');
      assert.deepEqual(exported.map(([name]) => name.replace(/^_/, '')).sort(), expected.sort(), options.join(' '));
    }
  });
}

test('it is C99, with no allocation, I/O or globals', needs('nm'), () => {
  const object = compileJoined('cc', ...C99, '-O1', '-fno-stack-protector');
  assertPlaysWalk(linkExample(object));
  // The CPU's features are asked of the compiler's own library.
  const allowed = /^_?(mem(cpy|set|cmp|move)|str(len|cmp)|(sqrt|floor|fabs|ldexp)f?|__cpu_\w+|_GLOBAL_OFFSET_TABLE_)$/;
  for (const [name, kind] of symbolsOf(object)) {
    if (kind === 'U') assert.match(name, allowed);
    else assert.match(kind, /[Ttr]/, `${name} is data`);
  }
});

test('it is C++ too', needs('c++', 'clang'), () => {
  assertPlaysWalk(linkExample(compileJoined('c++', ...CXX11)));
  compileJoined('c++', '-x', 'c++', '-std=c++20', '-fsyntax-only');
  compileJoined('clang', '-x', 'c++', '-std=c++20', '-fsyntax-only');
  compileJoined('clang', ...C99, '-fsyntax-only');
});

// Bytes of code and constants that each part adds, from GCC at -Os on x86-64.
const CAPS = {core: 21000, simd: 3500, surface: 32000, walker: 72000};

test('each optional part is within its own size, and clips play without the others', needs('gcc', 'size'), t => {
  const objects = [[NO_WALKER, NO_SURFACE, NO_SIMD], [NO_WALKER, NO_SURFACE], [NO_WALKER], []]
    .map(options => compileJoined('gcc', ...C99, '-Os', '-fno-asynchronous-unwind-tables', ...options));
  assertPlaysWalk(linkExample(objects[0]));
  const [core, withSimd, withSurface, whole] = objects.map(object => Number(run('size', object).match(/\d+/)[0]));
  for (const [part, bytes] of Object.entries({core, simd: withSimd - core, surface: withSurface - withSimd, walker: whole - withSurface})) {
    t.diagnostic(`${part}: ${bytes} bytes`);
    assert.ok(process.arch !== 'x64' || bytes <= CAPS[part], `${part} is ${bytes} bytes; its cap is ${CAPS[part]}`);
  }
});
