/* Targets that a known pose meets, and that tell no more of that pose than their goal asks. */
#ifndef IKBENCH_LOADER_GOAL_TARGETS_H
#define IKBENCH_LOADER_GOAL_TARGETS_H

#include "solvers/core/geometry.h"

/* What a target's freedom is drawn from. The frames of a clip share one, and so stay smooth. */
typedef struct freedom_draw {
    uint64_t seed, clip;
} freedom_draw;

/* The frame of a goal's target, given the frame of its tip against the same link. An axis goal's
 * has any roll, and one with ranges lies anywhere that they allow. */
frame target_around(frame tip, const ikb_task *task, int goal, freedom_draw draw);

#endif
