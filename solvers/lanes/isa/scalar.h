/* One lane: plain float or double. This is the baseline that every SIMD ratio is taken against. */
#ifndef IKBENCH_LANES_ISA_SCALAR_H
#define IKBENCH_LANES_ISA_SCALAR_H

#define LANES 1
typedef real wide;
typedef unsigned mask;

LANE_INLINE wide splat(real x) {
    return x;
}
LANE_INLINE mask less(wide a, wide b) {
    return a < b;
}
LANE_INLINE mask less_equal(wide a, wide b) {
    return a <= b;
}
LANE_INLINE mask unless(mask m) {
    return !m;
}
LANE_INLINE wide pick(mask m, wide yes, wide no) {
    return m ? yes : no;
}
LANE_INLINE unsigned mask_bits(mask m) {
    return m;
}
LANE_INLINE mask mask_of(unsigned bits) {
    return bits;
}
LANE_INLINE wide wmin(wide a, wide b) {
    return a < b ? a : b;
}
LANE_INLINE wide wmax(wide a, wide b) {
    return a > b ? a : b;
}
LANE_INLINE wide wabs(wide x) {
    return BY_PRECISION(fabsf, fabs)(x);
}
LANE_INLINE wide wsqrt(wide x) {
    return BY_PRECISION(sqrtf, sqrt)(x);
}
LANE_INLINE wide times_sign(wide x, wide sign) {
    return x * BY_PRECISION(copysignf, copysign)(1, sign);
}

/* Fused only where that is one instruction: libm's emulation would slow the baseline severalfold.
 */
LANE_INLINE wide madd(wide a, wide b, wide c) {
#if defined(__FMA__) || defined(__ARM_FEATURE_FMA)
    return BY_PRECISION(fmaf, fma)(a, b, c);
#else
    return a * b + c;
#endif
}

LANE_INLINE wide nmadd(wide a, wide b, wide c) {
    return madd(-a, b, c);
}

#endif
