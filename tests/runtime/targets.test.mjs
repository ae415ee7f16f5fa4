// On each kind of CPU, the SIMD loops agree with the scalar ones, and those give the same bits.
import assert from 'node:assert/strict';
import test from 'node:test';
import {folder} from '../support/lope.mjs';
import {arm64, compile, needs, run, twins, wasm} from './tools.mjs';

const scalarHash = run(compile('cc', '-DLOPE_NO_SIMD', ...twins)).trim().split(' ')[2];

function check(output, expected) {
  const [name, difference, hash] = output.trim().split(' ');
  assert.equal(name, expected);
  assert.ok(Number(difference) < 1e-4, `${name} is ${difference} from its scalar twin`);
  assert.equal(hash, scalarHash);
}

const needsX86 = process.arch === 'x64' ? needs('clang', 'qemu-x86_64') : {skip: 'needs x86'};

// MSVC's vector is a union, which has no operators.
const MSVC_INTRINSICS = `
  #define __m128 Native
  #include <xmmintrin.h>
  #undef __m128
  typedef union { Native all; } __m128;
  #define WRAP(v) ((__m128){v})
  #define _mm_set1_ps(x) WRAP(_mm_set1_ps(x))
  #define _mm_setzero_ps() WRAP(_mm_setzero_ps())
  #define _mm_loadu_ps(at) WRAP(_mm_loadu_ps(at))
  #define _mm_storeu_ps(at, v) _mm_storeu_ps(at, (v).all)
  #define _mm_cvtss_f32(v) _mm_cvtss_f32((v).all)
  #define _mm_sqrt_ps(v) WRAP(_mm_sqrt_ps((v).all))
  ${['add', 'sub', 'mul', 'div', 'and', 'xor', 'cmplt', 'movehl'].map(name =>
    `#define _mm_${name}_ps(a, b) WRAP(_mm_${name}_ps((a).all, (b).all))`).join('\n')}
`;

test('one x86 build runs with AVX2 and without, and MSVC\'s path has the bits of the latter', needsX86, () => {
  const program = compile('clang', ...twins), narrow = run('qemu-x86_64', '-cpu', 'core2duo', program);
  check(narrow, 'sse2');
  check(run('qemu-x86_64', '-cpu', 'max', program), 'avx2');
  // Without __GNUC__, Clang takes the path that MSVC does, and warns of glibc's INFINITY.
  assert.equal(run(compile('clang', '-fgnuc-version=0', '-Wno-literal-range', '-I', folder({'immintrin.h': MSVC_INTRINSICS}), ...twins)), narrow);
});

test('NEON', arm64.needs, () => check(arm64.run(arm64.compile(...twins)), 'neon'));

test('WebAssembly', wasm.needs, () => check(wasm.run(wasm.compile(...twins)), 'wasm'));
