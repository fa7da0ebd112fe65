/* A sphere, capsule, box or cylinder in its place, and the signed distance between two of them. */
#ifndef IKBENCH_DISTANCE_SOLID_H
#define IKBENCH_DISTANCE_SOLID_H

#include <ikbench/collisions.h>

#include "scenarios/distance/vectors.h"

/* Every shape is a sum of segments along its axes, a disc about its z axis, and a ball. */
typedef struct solid {
    rigid_frame place;
    vector half; /* of each segment */
    double disc, ball;
    double bound; /* the radius of the sphere about its centre that holds it */
    bool is_sphere;
} solid;

/* Negative by the length of the shortest move that would part two shapes that overlap. */
typedef struct separation {
    double distance;
    vector direction; /* a unit vector: moving the second shape this way adds most distance */
} separation;

solid solid_of(const ikb_shape *shape);
rigid_frame rigid_frame_of(const ikb_transform *transform);
/* `own` is given in the frame of `carrier`. */
rigid_frame rigid_frame_on(const rigid_frame *carrier, const rigid_frame *own);

/* How far it extends from its centre along a unit vector. */
static inline double solid_half_width(const solid *self, vector unit) {
    vector own = unapply(&self->place.frame, unit);
    double round = self->disc > 0 ? self->disc * sqrt(own.x * own.x + own.y * own.y) : 0;
    return dot(self->half, (vector){fabs(own.x), fabs(own.y), fabs(own.z)}) + round + self->ball;
}

separation solid_to_point(const solid *self, vector point);
/* A point of it that lies furthest along a unit vector. */
vector solid_support(const solid *self, vector unit);
/* Exact when below `enough`. Otherwise it may stop at any lower bound that reaches `enough`. */
separation solid_separation(const solid *first, const solid *second, double enough);
/* A point on each surface, such that points[1] = points[0] + distance * direction. */
void solid_closest_points(vector points[2], const solid *first, const solid *second);

#endif
