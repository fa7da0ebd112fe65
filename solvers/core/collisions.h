/* A task's own copy of what may collide, on the task's rig. */
#ifndef IKBENCH_CORE_COLLISIONS_H
#define IKBENCH_CORE_COLLISIONS_H

#include <ikbench/collisions.h>

#include "solvers/core/arena.h"
#include "solvers/core/geometry.h"

typedef struct task_collisions {
    ikb_collisions settings; /* first, so that a task's settings lead here */
    ikb_part_pair *pairs;
    int pair_count;
    arena memory;
} task_collisions;

/* `task` is complete, but for settings whose `collisions` are still the caller's. `rig` and `base`
 * are those that it is being made from. The task's own rig may gain mimic joints; see
 * link_places.h. Destroy the result even after a failure. */
ikb_status collisions_create(task_collisions **out, ikb_rig **task_rig, const ikb_task *task,
                             const ikb_rig *rig, int base, ikb_error *error);
void collisions_destroy(task_collisions *self);

/* The same task with nothing to collide, whose poses are the same. */
ikb_status collisions_strip(ikb_task **bare, const ikb_task *task, ikb_error *error);
/* A copy of a task's collisions, with whatever stands in the world measured from `origin`. NULL
 * when memory runs out. */
const ikb_collisions *collisions_recentre(const ikb_collisions *given, vec3 origin, arena *memory);
void shapes_recentre(ikb_shape *moved, const ikb_shape *shapes, size_t count, vec3 origin);

/* How many obstacles each problem brings. */
static inline size_t problem_obstacles_of(const ikb_task *task) {
    const ikb_collisions *collisions = ikb_task_settings(task)->collisions;
    return collisions ? (size_t)collisions->problem_obstacles : 0;
}
static inline const ikb_shape *batch_obstacles(const ikb_batch *batch, const ikb_task *task,
                                               size_t problem) {
    return batch->obstacles ? batch->obstacles + problem * problem_obstacles_of(task) : NULL;
}
/* IKB_BAD_INPUT unless these are sound obstacles for so many problems. */
ikb_status collisions_check_obstacles(const ikb_task *task, const ikb_shape *obstacles,
                                      size_t problems, ikb_error *error);

/* What is wrong with a shape, or NULL. */
const char *shape_fault(const ikb_shape *shape);

#endif
