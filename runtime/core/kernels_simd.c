/* Compiles the SIMD loops for each instruction set of this target, and picks one for this CPU.
 *
 * GCC and Clang have them on x86, ARM64 and WebAssembly, and MSVC on x86. Other targets, and builds
 * that define LOPE_NO_SIMD, get the scalar loops. */
#include "core/algebra.h"
#include "core/channels.h"

#include <string.h>

#if defined(LOPE_NO_SIMD) || defined(_M_ARM64EC)
#elif defined(__SSE2__) || defined(_M_X64) || (defined(_M_IX86_FP) && _M_IX86_FP >= 2)
#include <immintrin.h>
#define NARROW_NAME "sse2"
#define NARROW_SQRT(v) _mm_sqrt_ps(v)
#define NARROW_MUL_ADD(a, b, c) ADD(MUL(a, b), c)
#elif !defined(__GNUC__)
#elif defined(__aarch64__) && defined(__ARM_NEON)
#include <arm_neon.h>
#define NARROW_NAME "neon"
#define NARROW_SQRT(v) vsqrtq_f32(v)
#define NARROW_MUL_ADD(a, b, c) ((lopei_float4)vfmaq_f32(c, a, b))
#elif defined(__wasm_simd128__)
#include <wasm_simd128.h>
#define NARROW_NAME "wasm"
#define NARROW_SQRT(v) ((lopei_float4)wasm_f32x4_sqrt((v128_t)(v)))
#define NARROW_MUL_ADD(a, b, c) ((a) * (b) + (c))
#endif

#ifdef NARROW_NAME
#include "core/vector_operations.h"

#define LANES 4
#define KERNEL(name) narrow_##name
#define KERNEL_NAME NARROW_NAME
#define KERNEL_TARGET
#define SQRT(v) NARROW_SQRT(v)
#define MUL_ADD(a, b, c) NARROW_MUL_ADD(a, b, c)
#define MUL_ADD_FOUR(a, b, c) NARROW_MUL_ADD(a, b, c)
#include "core/simd_loops.h"
#endif

/* Only these functions use AVX2, so the same build still runs on a CPU without it. A build for size
 * makes do with one set. clang-cl has no library to ask the CPU with. GCC for Windows cannot align
 * the stack for these vectors (its bug 54412), and at -O0 stops with an internal error. */
#if defined(NARROW_NAME) && defined(__GNUC__) && defined(__SSE2__) &&                              \
    !defined(__OPTIMIZE_SIZE__) && !defined(_MSC_VER) && (defined(__clang__) || !defined(_WIN32))
#define HAS_WIDE_KERNELS
#define LANES 8
#define KERNEL(name) wide_##name
#define KERNEL_NAME "avx2"
#define KERNEL_TARGET __attribute__((target("avx2,fma")))
#define SQRT(v) _mm256_sqrt_ps(v)
#define MUL_ADD(a, b, c) _mm256_fmadd_ps(a, b, c)
#define MUL_ADD_FOUR(a, b, c) ((lopei_float4)_mm_fmadd_ps(a, b, c))
#include "core/simd_loops.h"
#endif

lopei_kernels lopei_simd_kernels(int lanes) {
#ifdef HAS_WIDE_KERNELS
    __builtin_cpu_init(); /* in case a constructor loads a character */
    if (lanes >= 8 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return wide_kernels();
#endif
#ifdef NARROW_NAME
    if (lanes >= 4)
        return narrow_kernels();
#endif
    (void)lanes;
    return lopei_scalar_kernels();
}
