/* A region that is proved to hold every place where a chain can put its end point. */
#ifndef IKBENCH_LOADER_REACH_BOUND_H
#define IKBENCH_LOADER_REACH_BOUND_H

#include "scenarios/loader/pivots.h"

/* The least and the greatest that a distance can be. */
typedef struct span {
    double inner, outer;
} span;

typedef struct reach_bound {
    vec3 centre;  /* the first pivot */
    span shell;   /* of the end point from the centre */
    double slide; /* how far sliders may move the centre */
    vec3 rail;    /* the part of that which lies along one line */
    int floating; /* the joint that moves the centre anywhere, or -1 */

    /* A first hinge takes the second pivot round a ring, which makes the region a torus. */
    bool has_ring;
    vec3 axis;
    double ring_radius;
    span tube;      /* of the end point from the second pivot */
    bool is_planar; /* the end point stays in the ring's plane */

    bool is_exact; /* the end point can also get everywhere in the region */
} reach_bound;

/* Of the chain last traced. */
reach_bound reach_bound_of(const chain_survey *chain);
/* A lower bound on the distance from `point` to the end point; 0 inside the region. */
double reach_bound_gap(const reach_bound *bound, vec3 point);

#endif
