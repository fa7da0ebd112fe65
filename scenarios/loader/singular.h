/* The singular poses that can be read off a rig's geometry: straight limbs and gimbal locks. */
#ifndef IKBENCH_LOADER_SINGULAR_H
#define IKBENCH_LOADER_SINGULAR_H

#include "base/list.h"

/* One value of a pose. A singularity is a run of these with the same `group`. */
typedef struct singular_value {
    int group;
    int offset;
    double value;
} singular_value;

typedef struct singularity_list {
    arena *memory;
    LIST(singular_value) values;
    int group_count;
} singularity_list;

/* Joints that may not move are taken as in `start`. Refuses a task that has no singularity. */
ikb_status singularities_find(singularity_list *list, arena *memory, const ikb_task *task,
                              const double *start, ikb_error *error);
/* Overwrites the values that make `pose` singular, and leaves the rest. */
void singularity_impose(double *pose, const singularity_list *list, int group);

#endif
