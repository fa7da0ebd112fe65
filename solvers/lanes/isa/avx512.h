/* AVX-512 F, DQ, VL and BW. */
#ifndef IKBENCH_LANES_ISA_AVX512_H
#define IKBENCH_LANES_ISA_AVX512_H

#include <immintrin.h>

#define VECTOR_BYTES 64
#define HAS_MASK_REGISTERS
#define X86(name) BY_PRECISION(_mm512_##name##_ps, _mm512_##name##_pd)
#include "solvers/lanes/isa/x86.h"

typedef BY_PRECISION(__mmask16, __mmask8) mask;
#define COMPARE BY_PRECISION(_mm512_cmp_ps_mask, _mm512_cmp_pd_mask)

LANE_INLINE mask less(wide a, wide b) {
    return COMPARE(a, b, _CMP_LT_OQ);
}
LANE_INLINE mask less_equal(wide a, wide b) {
    return COMPARE(a, b, _CMP_LE_OQ);
}
LANE_INLINE mask unless(mask m) {
    return (mask)~m;
}
LANE_INLINE wide pick(mask m, wide yes, wide no) {
    return X86(mask_blend)(m, no, yes);
}
LANE_INLINE unsigned mask_bits(mask m) {
    return m;
}
LANE_INLINE mask mask_of(unsigned bits) {
    return (mask)bits;
}

#ifdef LANES_F32
LANE_INLINE __m256 two_chunks_load(const double *first, const double *second) {
    __m512d low = _mm512_castpd256_pd512(_mm256_loadu_pd(first));
    return _mm512_cvtpd_ps(_mm512_insertf64x4(low, _mm256_loadu_pd(second), 1));
}

LANE_INLINE void two_chunks_store(double *first, double *second, __m256 chunks) {
    __m512d both = _mm512_cvtps_pd(chunks);
    _mm256_storeu_pd(first, _mm512_castpd512_pd256(both));
    _mm256_storeu_pd(second, _mm512_extractf64x4_pd(both, 1));
}
#else
LANE_INLINE __m256 two_chunks_load(const double *first, const double *second) {
    return (__m256)_mm256_loadu2_m128d(second, first);
}

LANE_INLINE void two_chunks_store(double *first, double *second, __m256 chunks) {
    _mm256_storeu2_m128d(second, first, (__m256d)chunks);
}
#endif

LANE_INLINE wide chunks_load(const double *const *rows, int column) {
    __m256 low = two_chunks_load(rows[0] + column, rows[LANES / 4] + column);
    __m256 high = two_chunks_load(rows[LANES / 2] + column, rows[LANES * 3 / 4] + column);
    return (wide)_mm512_insertf32x8(_mm512_castps256_ps512(low), high, 1);
}

LANE_INLINE void chunks_store(double *const *rows, int column, wide chunks) {
    two_chunks_store(rows[0] + column, rows[LANES / 4] + column,
                     _mm512_castps512_ps256((__m512)chunks));
    two_chunks_store(rows[LANES / 2] + column, rows[LANES * 3 / 4] + column,
                     _mm512_extractf32x8_ps((__m512)chunks, 1));
}

#define HAS_ROUTES
typedef struct route {
    mask to;
    __m512i from;
} route;

LANE_INLINE route route_between(unsigned to, unsigned from) {
    wide_bits numbers;
    for (int lane = 0; lane < LANES; lane++) {
        numbers[lane] = lane;
    }
    wide packed = X86(maskz_compress)(mask_of(from), (wide)numbers);
    return (route){mask_of(to), (__m512i)X86(maskz_expand)(mask_of(to), packed)};
}

LANE_INLINE void route_row(wide *to, const wide *from, route path) {
    *to = X86(mask_permutexvar)(*to, path.to, path.from, *from);
}

#endif
