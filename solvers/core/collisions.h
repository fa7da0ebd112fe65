/* A task's own copy of what may collide, on the task's rig. */
#ifndef IKBENCH_CORE_COLLISIONS_H
#define IKBENCH_CORE_COLLISIONS_H

#include <ikbench/collisions.h>

#include "solvers/core/arena.h"

typedef struct task_collisions {
    ikb_collisions settings; /* first, so that a task's settings lead here */
    ikb_part_pair *pairs;
    int pair_count;
    arena memory;
} task_collisions;

/* `task` is complete, but for settings whose `collisions` are still the caller's. `rig` and `base`
 * are those that it is being made from. Destroy the result even after a failure. */
ikb_status collisions_create(task_collisions **out, const ikb_task *task, const ikb_rig *rig,
                             int base, ikb_error *error);
void collisions_destroy(task_collisions *self);

/* What is wrong with a shape, or NULL. */
const char *shape_fault(const ikb_shape *shape);

#endif
