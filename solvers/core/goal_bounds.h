/* A hollow ball around everywhere that each goal's tip can be, whatever the pose. */
#ifndef IKBENCH_CORE_GOAL_BOUNDS_H
#define IKBENCH_CORE_GOAL_BOUNDS_H

#include "solvers/core/arena.h"
#include "solvers/core/geometry.h"

typedef struct goal_bound {
    vec3 centre;
    double hollow; /* the radius within which the chain cannot fold; may be negative */
    double radius; /* infinite below an unbounded translation */
} goal_bound;

/* The furthest from the base that the tip can be. */
static inline double goal_bound_extent(const goal_bound *bound) {
    return vec3_length(bound->centre) + bound->radius;
}

/* One for each goal. NULL when memory runs out. */
goal_bound *goal_bounds_find(const ikb_task *task, arena *memory);
/* False only if no pose can meet a problem's targets. */
bool goal_bounds_admit(const goal_bound *bounds, const ikb_task *task, const ikb_target *targets);

#endif
