/* Any x86-64 CPU. */
#ifndef IKBENCH_LANES_ISA_SSE2_H
#define IKBENCH_LANES_ISA_SSE2_H

#include <emmintrin.h>

#define VECTOR_BYTES 16
#define X86(name) BY_PRECISION(_mm_##name##_ps, _mm_##name##_pd)
#include "solvers/lanes/isa/x86.h"

LANE_INLINE wide pick(mask m, wide yes, wide no) {
    return X86(or)(X86(and)((wide)m, yes), X86(andnot)((wide)m, no));
}

LANE_INLINE wide chunks_load(const double *const *rows, int column) {
    const double *from = rows[0] + column;
#ifdef LANES_F32
    return _mm_movelh_ps(_mm_cvtpd_ps(_mm_loadu_pd(from)), _mm_cvtpd_ps(_mm_loadu_pd(from + 2)));
#else
    return _mm_loadu_pd(from);
#endif
}

LANE_INLINE void chunks_store(double *const *rows, int column, wide chunks) {
    double *to = rows[0] + column;
#ifdef LANES_F32
    _mm_storeu_pd(to, _mm_cvtps_pd(chunks));
    _mm_storeu_pd(to + 2, _mm_cvtps_pd(_mm_movehl_ps(chunks, chunks)));
#else
    _mm_storeu_pd(to, chunks);
#endif
}

#endif
