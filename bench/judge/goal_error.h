/* How far one tip is from its target, and how a motion of the tip changes that. */
#ifndef IKBENCH_JUDGE_GOAL_ERROR_H
#define IKBENCH_JUDGE_GOAL_ERROR_H

#include "bench/judge/model.h"

/* A place and its axes, in the base's frame. */
typedef struct stance {
    vector position;
    matrix axes;
} stance;

/* The errors of a goal that may leave some directions free, one by one: three of position, in the
 * rig's units, and three of rotation. Each changes by its row times the tip's velocity, or its
 * angular velocity. The row of one that is free, or within its range, is zero. */
typedef struct goal_residuals {
    double values[6];
    vector rows[6];
} goal_residuals;

/* The shortest turn from the line of sight to `facing`. None if the target is at the tip. */
vector aim_turn(vector sight, vector facing);

void measure_residuals(goal_residuals *out, const ikb_goal *goal, const stance *tip,
                       const stance *target);

#endif
