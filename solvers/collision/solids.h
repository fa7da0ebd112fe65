/* The distance between two boxes or cylinders, which has no closed form. */
#ifndef IKBENCH_COLLISION_SOLIDS_H
#define IKBENCH_COLLISION_SOLIDS_H

#include "solvers/core/geometry.h"

/* A box, swept by a disc of radius `barrel` that lies across its z axis. */
typedef struct solid {
    vec3 centre, axes[3];
    double half[3], barrel;
} solid;

typedef struct solid_gap {
    double distance; /* signed, and never above the true one */
    vec3 normal;     /* the way for the first solid to get clear of the second */
    vec3 point;      /* of the first solid */
} solid_gap;

/* Works only until it is clear on which side of `touch` the distance lies. Within a positive
 * `range` above that, and below it, it also finds the normal, the point, and the distance from
 * `touch` to a tenth. */
solid_gap solids_gap(const solid *a, const solid *b, double touch, double range);

#endif
