/* Between the whole skeleton and a task's rig, which has only some of its links, and may have other
 * joints for them: a hinge for a ball, a hinge per axis, or sliders for stretch and position keys.
 */
#ifndef IKBENCH_CHARACTERS_BINDING_H
#define IKBENCH_CHARACTERS_BINDING_H

#include "scenarios/characters/poses.h"

typedef struct binding {
    const ikb_rig *whole;
    const ikb_task *task;
    int base;          /* a joint of the whole skeleton, or -1 */
    int *whole_joints; /* for each joint of the task, the one with the same link, or -1 */
    int *task_joints;  /* and the other way */
} binding;

ikb_status binding_create(binding *self, const ikb_rig *whole, const ikb_task *task, int base,
                          ikb_error *error);
void binding_free(binding *self);

/* The pose of the task, within its limits, that is nearest to one of the whole skeleton. It is
 * sought from `previous`, which may be NULL. With `moving_only`, held joints keep those values. */
void binding_fit(double *task_pose, const binding *self, const double *whole_pose,
                 const double *previous, bool moving_only);

/* The frame of a goal's tool in that of the link that the goal was stated on. */
frame binding_tool(const binding *self, const ikb_goal *goal);
/* That link, as a joint of the whole skeleton. */
int binding_goal_link(const binding *self, const ikb_goal *goal);

/* The world frame of every link of the whole skeleton. Those of the task come from `task_links`,
 * and the others hang from them as in `whole_pose`. */
void binding_compose(frame *links, const binding *self, const double *whole_pose,
                     const ikb_transform *task_links);

#endif
