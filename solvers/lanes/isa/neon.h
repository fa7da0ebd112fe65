/* 64-bit Arm. */
#ifndef IKBENCH_LANES_ISA_NEON_H
#define IKBENCH_LANES_ISA_NEON_H

#include <arm_neon.h>

#define VECTOR_BYTES 16
#include "solvers/lanes/isa/vector.h"

#define NEON(name) BY_PRECISION(name##q_f32, name##q_f64)
typedef BY_PRECISION(uint32x4_t, uint64x2_t) neon_mask;

LANE_INLINE wide madd(wide a, wide b, wide c) {
    return NEON(vfma)(c, a, b);
}
LANE_INLINE wide nmadd(wide a, wide b, wide c) {
    return NEON(vfms)(c, a, b);
}
LANE_INLINE wide pick(mask m, wide yes, wide no) {
    return NEON(vbsl)((neon_mask)m, yes, no);
}
LANE_INLINE wide wsqrt(wide x) {
    return NEON(vsqrt)(x);
}

/* Not vminq and vmaxq, which treat NaN otherwise than the other builds do. */
LANE_INLINE wide wmin(wide a, wide b) {
    return pick(less(a, b), a, b);
}
LANE_INLINE wide wmax(wide a, wide b) {
    return pick(less(b, a), a, b);
}

LANE_INLINE unsigned mask_bits(mask m) {
#ifdef LANES_F32
    return vaddvq_u32((neon_mask)m & (neon_mask){1, 2, 4, 8});
#else
    return (unsigned)vaddvq_u64((neon_mask)m & (neon_mask){1, 2});
#endif
}

#define HAS_CHUNKS
LANE_INLINE wide interleave_low(wide a, wide b) {
    return NEON(vzip1)(a, b);
}
LANE_INLINE wide interleave_high(wide a, wide b) {
    return NEON(vzip2)(a, b);
}

LANE_INLINE wide chunks_load(const double *const *rows, int column) {
    const double *from = rows[0] + column;
#ifdef LANES_F32
    return vcvt_high_f32_f64(vcvt_f32_f64(vld1q_f64(from)), vld1q_f64(from + 2));
#else
    return vld1q_f64(from);
#endif
}

LANE_INLINE void chunks_store(double *const *rows, int column, wide chunks) {
    double *to = rows[0] + column;
#ifdef LANES_F32
    vst1q_f64(to, vcvt_f64_f32(vget_low_f32(chunks)));
    vst1q_f64(to + 2, vcvt_high_f64_f32(chunks));
#else
    vst1q_f64(to, chunks);
#endif
}

#endif
