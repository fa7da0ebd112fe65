/* AVX-512's lane counts with no intrinsics, to test the widest lane logic on any CPU. */
#ifndef IKBENCH_LANES_ISA_PORTABLE_H
#define IKBENCH_LANES_ISA_PORTABLE_H

#define VECTOR_BYTES 64
#include "solvers/lanes/isa/vector.h"

LANE_INLINE wide madd(wide a, wide b, wide c) {
    return a * b + c;
}
LANE_INLINE wide nmadd(wide a, wide b, wide c) {
    return c - a * b;
}
LANE_INLINE wide pick(mask m, wide yes, wide no) {
    return (wide)((m & (mask)yes) | (~m & (mask)no));
}
LANE_INLINE wide wmin(wide a, wide b) {
    return pick(less(a, b), a, b);
}
LANE_INLINE wide wmax(wide a, wide b) {
    return pick(less(b, a), a, b);
}

LANE_INLINE wide wsqrt(wide x) {
    for (int lane = 0; lane < LANES; lane++) {
        x[lane] = BY_PRECISION(sqrtf, sqrt)(x[lane]);
    }
    return x;
}

LANE_INLINE unsigned mask_bits(mask m) {
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++) {
        bits |= (unsigned)(m[lane] & 1) << lane;
    }
    return bits;
}

#endif
