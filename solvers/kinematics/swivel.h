/* The least turn about a line that brings one or two balls within their limits, in closed form.
 *
 * Under a swivel by psi, a ball's quaternion is cos(psi/2) q0 + sin(psi/2) q1. Its cone and its
 * twist range are each a quadratic form in the quaternion, so each allows one arc of the circle:
 *
 *     level + cosine * cos(psi) + sine * sin(psi) >= 0
 *
 * The allowed angle nearest to zero is zero itself, or an end of one of those arcs. */
#ifndef IKBENCH_KINEMATICS_SWIVEL_H
#define IKBENCH_KINEMATICS_SWIVEL_H

#include "solvers/kinematics/joints.h"

typedef struct swivel_bound {
    wide level, cosine, sine;
} swivel_bound;

/* Start with a count of zero. */
typedef struct swivel_range {
    swivel_bound bounds[4];
    int count;
} swivel_range;

/* Adds the limits of a ball that the swivel turns about `line`, given in the ball's socket. */
void swivel_restrict(swivel_range *range, const node *ball, wquat rotation, wvec line)
    PER_VARIANT(swivel_restrict);

/* Half of the allowed angle nearest to zero; where none is allowed, of one that comes close. */
wangle swivel_nearest(const swivel_range *range) PER_VARIANT(swivel_nearest);

LANE_INLINE wquat swivel_apply(wquat rotation, wvec line, wangle half) {
    return wquat_mul(wquat_of(wvec_scale(line, half.sine), half.cosine), rotation);
}

#endif
