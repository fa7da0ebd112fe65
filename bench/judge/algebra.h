/* The judge's own rotations and screws. */
#ifndef IKBENCH_JUDGE_ALGEBRA_H
#define IKBENCH_JUDGE_ALGEBRA_H

#include "scenarios/distance/vectors.h"

/* `m`, then a turn about its own z axis. */
static inline matrix spun(const matrix *m, double angle) {
    double cosine = cos(angle);
    double sine = sin(angle);
    return (matrix){plus(scaled(m->x, cosine), scaled(m->y, sine)),
                    minus(scaled(m->y, cosine), scaled(m->x, sine)), m->z};
}

/* Axis times angle. The skew part of a rotation is sin(angle) * axis, which vanishes at half a
 * turn; there the symmetric part, cos(angle) I + (1 - cos(angle)) axis axis', gives the axis. */
static inline vector rotation_vector(const matrix *m) {
    vector skew = {(m->y.z - m->z.y) / 2, (m->z.x - m->x.z) / 2, (m->x.y - m->y.x) / 2};
    double cosine = (m->x.x + m->y.y + m->z.z - 1) / 2;
    double sine = norm(skew);
    double angle = atan2(sine, cosine);
    if (cosine > -0.9) {
        return sine > 0 ? scaled(skew, angle / sine) : skew;
    }
    vector axis = {m->z.x + m->x.z, m->z.y + m->y.z, 2 * (m->z.z - cosine)};
    if (m->x.x >= m->y.y && m->x.x >= m->z.z) {
        axis = (vector){2 * (m->x.x - cosine), m->x.y + m->y.x, m->x.z + m->z.x};
    } else if (m->y.y >= m->z.z) {
        axis = (vector){m->y.x + m->x.y, 2 * (m->y.y - cosine), m->y.z + m->z.y};
    }
    return scaled(axis, copysign(angle, dot(axis, skew)) / norm(axis));
}

/* A rigid motion (angular velocity, then the velocity of a reference point), or the wrench that is
 * its dual (moment about that point, then force). */
typedef struct screw {
    double at[6];
} screw;

static inline screw screw_of(vector angular, vector linear) {
    return (screw){{angular.x, angular.y, angular.z, linear.x, linear.y, linear.z}};
}

static inline double screw_dot(const screw *a, const screw *b) {
    return (a->at[0] * b->at[0] + a->at[2] * b->at[2] + a->at[4] * b->at[4]) +
           (a->at[1] * b->at[1] + a->at[3] * b->at[3] + a->at[5] * b->at[5]);
}

static inline void screw_add(screw *restrict sum, const screw *restrict term, double factor) {
    for (int i = 0; i < 6; i++) {
        sum->at[i] += term->at[i] * factor;
    }
}

#endif
