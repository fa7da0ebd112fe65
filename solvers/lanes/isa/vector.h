/* What the compiler's vector extension gives on every target. Define VECTOR_BYTES first. */
#ifndef IKBENCH_LANES_ISA_VECTOR_H
#define IKBENCH_LANES_ISA_VECTOR_H

#define LANES (VECTOR_BYTES / BY_PRECISION(4, 8))
typedef real wide __attribute__((vector_size(VECTOR_BYTES)));
typedef BY_PRECISION(int32_t, int64_t) wide_bits __attribute__((vector_size(VECTOR_BYTES)));

LANE_INLINE wide splat(real x) {
    return x - (wide){0};
}
LANE_INLINE wide wabs(wide x) {
    return (wide)((wide_bits)x & ~(wide_bits)splat(-(real)0));
}
LANE_INLINE wide times_sign(wide x, wide sign) {
    return (wide)((wide_bits)x ^ ((wide_bits)sign & (wide_bits)splat(-(real)0)));
}

#ifndef HAS_MASK_REGISTERS
typedef wide_bits mask;

LANE_INLINE mask less(wide a, wide b) {
    return (mask)(a < b);
}
LANE_INLINE mask less_equal(wide a, wide b) {
    return (mask)(a <= b);
}
LANE_INLINE mask unless(mask m) {
    return ~m;
}

LANE_INLINE mask mask_of(unsigned bits) {
    mask own_bit;
    for (int lane = 0; lane < LANES; lane++) {
        own_bit[lane] = 1 << lane;
    }
    return (mask)((own_bit & (int32_t)bits) == own_bit);
}
#endif

#endif
