/* Rotations as files spell them. */
#ifndef IKBENCH_FORMATS_ROTATIONS_H
#define IKBENCH_FORMATS_ROTATIONS_H

#include "solvers/core/geometry.h"

#define DEGREE (PI / 180)
#define Z_UP_TO_Y_UP ((quat){-M_SQRT1_2, 0, 0, M_SQRT1_2})

/* X, Y or Z, by index. */
static inline vec3 coordinate_axis(int axis) {
    return (vec3){axis == 0, axis == 1, axis == 2};
}

/* About the fixed X, Y and Z axes in turn, as in URDF. */
static inline quat quat_from_rpy(const double *angles) {
    quat rotation = QUAT_IDENTITY;
    for (int axis = 0; axis < 3; axis++) {
        rotation = quat_mul(quat_about(coordinate_axis(axis), angles[axis]), rotation);
    }
    return rotation;
}

/* Of q and -q, which are one rotation, the one whose w is not negative. */
static inline quat quat_canonical(quat q) {
    return q.w < 0 ? (quat){-q.x, -q.y, -q.z, -q.w} : q;
}

/* Whether `q` can be scaled to a rotation. */
static inline bool quat_is_usable(quat q) {
    return isnormal(quat_dot(q, q));
}

#endif
