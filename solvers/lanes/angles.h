/* Angles held as a sine and a cosine, which add and halve without trigonometry. */
#ifndef IKBENCH_LANES_ANGLES_H
#define IKBENCH_LANES_ANGLES_H

#include "solvers/lanes/trig.h"

LANE_INLINE wangle wangle_zero(void) {
    return (wangle){splat(0), splat(1)};
}

LANE_INLINE wangle wangle_pick(mask m, wangle yes, wangle no) {
    return (wangle){pick(m, yes.sine, no.sine), pick(m, yes.cosine, no.cosine)};
}

LANE_INLINE wangle wangle_sum(wangle a, wangle b) {
    return (wangle){madd(a.sine, b.cosine, a.cosine * b.sine),
                    nmadd(a.sine, b.sine, a.cosine * b.cosine)};
}

/* Half of an angle, up to a common factor of its sine and cosine. */
LANE_INLINE wangle wangle_halve(wangle whole) {
    const real least = BY_PRECISION(1e-12F, 1e-60); /* no angle at all counts as zero */
    wide radius = wsqrt(madd(whole.sine, whole.sine, whole.cosine * whole.cosine));
    wide larger = radius + (wabs(whole.cosine) + least);
    mask obtuse = less(whole.cosine, splat(0));
    return (wangle){pick(obtuse, larger, whole.sine), pick(obtuse, whole.sine, larger)};
}

#endif
