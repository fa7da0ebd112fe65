/* Obstacles in lanes. Whichever way one is loaded, it has the same values to the last bit. */
#ifndef IKBENCH_COLLISION_OBSTACLE_H
#define IKBENCH_COLLISION_OBSTACLE_H

#include "solvers/collision/hierarchy.h"
#include "solvers/collision/shapes.h"

typedef struct obstacle {
    wshape shape; /* whose skin includes the margin, and the slack of its own place */
    wide padding; /* the skin, but not negative: what a bounding ball must keep clear of */
    wide away;    /* from the pivot to the padding; infinite in a lane that has no shape */
} obstacle;

/* Each gives how many it wrote, which leaves out those that the robot can never reach. */

/* Every lane gets the same shapes. */
int obstacles_repeat(obstacle *out, const hierarchy *robot, const ikb_shape *shapes, int count)
    PER_VARIANT(obstacles_repeat);
/* Each lane gets its own. */
int obstacles_gather(obstacle *out, const hierarchy *robot, const ikb_shape *const shapes[LANES],
                     int count) PER_VARIANT(obstacles_gather);
/* The shapes are dealt out among the lanes, for a wave that holds one pose in them all. */
int obstacles_deal(obstacle *out, const hierarchy *robot, const ikb_shape *shapes, int count)
    PER_VARIANT(obstacles_deal);

#endif
