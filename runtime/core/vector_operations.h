/* Arithmetic on vectors, in two spellings that give the same bits: the operators of GCC and Clang,
 * which serve any width and CPU, and SSE intrinsics for MSVC. kernels_simd.c includes it, after the
 * header of the CPU's intrinsics. */
#ifndef LOPE_CORE_VECTOR_OPERATIONS_H
#define LOPE_CORE_VECTOR_OPERATIONS_H

#ifdef __GNUC__

#define ALWAYS_INLINE inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")

/* Four floats at any float's address: a matrix's column, or a point. */
typedef float lopei_float4 __attribute__((vector_size(16), aligned(4), may_alias));

#define LOAD(type, address) (*(const type *)(const void *)(address))
#define STORE(type, address, v) (*(type *)(void *)(address) = (v))
#define ADD(a, b) ((a) + (b))
#define SUB(a, b) ((a) - (b))
#define MUL(a, b) ((a) * (b))
#define DIV(a, b) ((a) / (b))
#define SCALE(v, number) ((v) * (number))
#define THIRD_LANE(v) ((v)[2])
#define NEGATE_WHERE_NEGATIVE(type, v, test)                                                       \
    ((type)((__typeof__((test) < 0))(v) ^ (((test) < 0) & INT32_MIN)))

static ALWAYS_INLINE lopei_float4 lopei_splat(float x) {
    lopei_float4 all = {x, x, x, x};
    return all;
}

#else

#ifdef _MSC_VER
#define ALWAYS_INLINE __forceinline
#else
#define ALWAYS_INLINE inline
#endif
#define UNROLLED

#define lopei_float4 __m128
#define lopei_splat _mm_set1_ps

#define LOAD(type, address) _mm_loadu_ps((const float *)(address))
#define STORE(type, address, v) _mm_storeu_ps((float *)(address), v)
#define ADD _mm_add_ps
#define SUB _mm_sub_ps
#define MUL _mm_mul_ps
#define DIV _mm_div_ps
#define SCALE(v, number) _mm_mul_ps(v, _mm_set1_ps(number))
#define THIRD_LANE(v) _mm_cvtss_f32(_mm_movehl_ps(v, v))
#define NEGATE_WHERE_NEGATIVE(type, v, test)                                                       \
    _mm_xor_ps(v, _mm_and_ps(_mm_cmplt_ps(test, _mm_setzero_ps()), _mm_set1_ps(-0.0F)))

#endif

#endif
