/* AVX2 with FMA. */
#ifndef IKBENCH_LANES_ISA_AVX2_H
#define IKBENCH_LANES_ISA_AVX2_H

#include <immintrin.h>

#define VECTOR_BYTES 32
#define X86(name) BY_PRECISION(_mm256_##name##_ps, _mm256_##name##_pd)
#include "solvers/lanes/isa/x86.h"

LANE_INLINE wide pick(mask m, wide yes, wide no) {
    return X86(blendv)(no, yes, (wide)m);
}

LANE_INLINE wide chunks_load(const double *const *rows, int column) {
#ifdef LANES_F32
    return _mm256_set_m128(_mm256_cvtpd_ps(_mm256_loadu_pd(rows[4] + column)),
                           _mm256_cvtpd_ps(_mm256_loadu_pd(rows[0] + column)));
#else
    return _mm256_loadu2_m128d(rows[2] + column, rows[0] + column);
#endif
}

LANE_INLINE void chunks_store(double *const *rows, int column, wide chunks) {
#ifdef LANES_F32
    _mm256_storeu_pd(rows[0] + column, _mm256_cvtps_pd(_mm256_castps256_ps128(chunks)));
    _mm256_storeu_pd(rows[4] + column, _mm256_cvtps_pd(_mm256_extractf128_ps(chunks, 1)));
#else
    _mm256_storeu2_m128d(rows[2] + column, rows[0] + column, chunks);
#endif
}

#define HAS_ROUTES
typedef struct route {
    mask to;
    __m256i from; /* for each 32-bit word */
} route;

LANE_INLINE route route_between(unsigned to, unsigned from) {
    route path = {.to = mask_of(to)};
    unsigned nibbles = 0;
    for (; to; to &= to - 1, from &= from - 1) {
        unsigned source = (unsigned)__builtin_ctz(from);
        unsigned words = BY_PRECISION(source, 0x22 * source + 0x10);
        nibbles |= words << (__builtin_ctz(to) * (32 / LANES));
    }
    path.from = _mm256_srlv_epi32(_mm256_set1_epi32((int)nibbles),
                                  _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
    return path;
}

LANE_INLINE void route_row(wide *to, const wide *from, route path) {
    *to = pick(path.to, (wide)_mm256_permutevar8x32_ps((__m256)*from, path.from), *to);
}

#endif
