/* Places a task's parts at a pose, for the distances of scenarios/distance. */
#ifndef IKBENCH_LOADER_POSE_CHECKER_H
#define IKBENCH_LOADER_POSE_CHECKER_H

#include "scenarios/distance/clearance.h"

/* Holds a workspace: one per thread. */
typedef struct pose_checker {
    const ikb_task *task;
    clearance_probe *probe;
    ikb_transform *links;
} pose_checker;

static inline ikb_status pose_checker_create(pose_checker *self, const ikb_task *task,
                                             arena *memory, ikb_error *error) {
    *self = (pose_checker){task, clearance_probe_create(task, memory),
                           TRY_NEW(memory, ikb_transform, ikb_rig_joint_count(ikb_task_rig(task)))};
    return self->probe && self->links ? IKB_OK : FAIL_MEMORY(error);
}

static inline void pose_checker_place(pose_checker *self, const double *pose) {
    ikb_forward_kinematics(self->links, ikb_task_rig(self->task), pose);
    clearance_place(self->probe, self->links);
}

/* Among the obstacles that the probe was last given. */
static inline bool pose_is_free(pose_checker *self, const double *pose) {
    pose_checker_place(self, pose);
    return !clearance_collides(self->probe);
}

/* The nearest joint at or above `joint` that moves, or -1. Links that share it move as one. */
static inline int joint_mover(const ikb_task *task, int joint) {
    while (joint >= 0 && !ikb_task_joint_moves(task, joint)) {
        joint = ikb_rig_joint(ikb_task_rig(task), joint)->parent;
    }
    return joint;
}

static inline int part_mover(const ikb_task *task, int part) {
    return joint_mover(task, ikb_task_part(task, part)->joint);
}

#endif
