/* What a goal may ask. */
#ifndef IKBENCH_CORE_GOAL_CHECK_H
#define IKBENCH_CORE_GOAL_CHECK_H

#include <ikbench/ikbench.h>

/* Normalises the goal's axes and rotations. Gives what is wrong with it, or NULL. */
const char *goal_fault(ikb_goal *goal, const ikb_rig *rig, const ikb_task_config *config);

#endif
