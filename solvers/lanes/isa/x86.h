/* What SSE2, AVX2 and AVX-512 spell alike. Define X86(name) to give the intrinsic first. */
#ifndef IKBENCH_LANES_ISA_X86_H
#define IKBENCH_LANES_ISA_X86_H

#include "solvers/lanes/isa/vector.h"

LANE_INLINE wide wmin(wide a, wide b) {
    return X86(min)(a, b);
}
LANE_INLINE wide wmax(wide a, wide b) {
    return X86(max)(a, b);
}
LANE_INLINE wide wsqrt(wide x) {
    return X86(sqrt)(x);
}

#if VECTOR_BYTES > 16
LANE_INLINE wide madd(wide a, wide b, wide c) {
    return X86(fmadd)(a, b, c);
}
LANE_INLINE wide nmadd(wide a, wide b, wide c) {
    return X86(fnmadd)(a, b, c);
}
#else
LANE_INLINE wide madd(wide a, wide b, wide c) {
    return a * b + c;
}
LANE_INLINE wide nmadd(wide a, wide b, wide c) {
    return c - a * b;
}
#endif

#ifndef HAS_MASK_REGISTERS
LANE_INLINE unsigned mask_bits(mask m) {
    return (unsigned)X86(movemask)((wide)m);
}
#endif

#define HAS_CHUNKS
LANE_INLINE wide interleave_low(wide a, wide b) {
    return X86(unpacklo)(a, b);
}
LANE_INLINE wide interleave_high(wide a, wide b) {
    return X86(unpackhi)(a, b);
}

#endif
