#include "scenarios/characters/binding.h"

#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/goal.h"

/* Hinges that together stand for one ball are fitted in turn, each with the others held. */
enum { SPLIT_JOINT_SWEEPS = 24 };

ikb_status binding_create(binding *self, const ikb_rig *whole, const ikb_task *task, int base,
                          ikb_error *error) {
    const ikb_rig *part = ikb_task_rig(task);
    *self = (binding){whole, task, base, calloc((size_t)ikb_rig_joint_count(part), sizeof(int)),
                      calloc((size_t)ikb_rig_joint_count(whole), sizeof(int))};
    if (!self->whole_joints || !self->task_joints) {
        return FAIL_MEMORY(error);
    }
    for (int joint = 0; joint < ikb_rig_joint_count(part); joint++) {
        self->whole_joints[joint] = ikb_rig_find_link(whole, ikb_rig_joint(part, joint)->link);
    }
    for (int joint = 0; joint < ikb_rig_joint_count(whole); joint++) {
        self->task_joints[joint] = ikb_rig_find_link(part, ikb_rig_joint(whole, joint)->link);
    }
    return IKB_OK;
}

void binding_free(binding *self) {
    free(self->whole_joints);
    free(self->task_joints);
    *self = (binding){0};
}

/* Fits the joints from `last` up to the next link that the whole skeleton also has. */
static void fit_link(double *pose, const binding *self, int last, frame wanted, bool moving_only) {
    const ikb_rig *part = ikb_task_rig(self->task);
    int above = joint_parent(part, last);
    int sweeps = 1;
    for (; above >= 0 && self->whole_joints[above] < 0; above = joint_parent(part, above)) {
        sweeps = ikb_rig_joint(part, above)->kind == IKB_HINGE ? SPLIT_JOINT_SWEEPS : sweeps;
    }
    for (; sweeps > 0; sweeps--) {
        for (int joint = last; joint > above; joint = joint_parent(part, joint)) {
            if (moving_only && !ikb_task_joint_moves(self->task, joint)) {
                continue;
            }
            frame before = pose_link_frame(part, pose, joint_parent(part, joint), above);
            frame after = pose_link_frame(part, pose, last, joint);
            pose_fit_joint(
                pose, part, joint,
                frame_mul(frame_mul(frame_inverse(before), wanted), frame_inverse(after)));
        }
    }
}

/* The held sliders before a link hold its position keys, along its parent's axes. */
static void fit_position_keys(double *pose, const binding *self, int last, vec3 wanted) {
    const ikb_rig *part = ikb_task_rig(self->task);
    const ikb_joint *bone = ikb_rig_joint(self->whole, self->whole_joints[last]);
    vec3 shift = vec3_sub(wanted, vec3_read(bone->origin.position));
    for (int i = joint_parent(part, last); i >= 0 && self->whole_joints[i] < 0;
         i = joint_parent(part, i)) {
        const ikb_joint *joint = ikb_rig_joint(part, i);
        if (joint->kind == IKB_SLIDER && joint->stiffness == 1) {
            pose[ikb_rig_pose_offset(part, i)] = vec3_dot(shift, vec3_read(joint->axis));
        }
    }
}

void binding_fit(double *task_pose, const binding *self, const double *whole_pose,
                 const double *previous, bool moving_only) {
    const ikb_rig *part = ikb_task_rig(self->task);
    if (previous) {
        memcpy(task_pose, previous, (size_t)ikb_rig_pose_size(part) * sizeof *task_pose);
    } else {
        ikb_pose_zero(task_pose, part);
    }
    for (int joint = 0; joint < ikb_rig_joint_count(part); joint++) {
        if (self->whole_joints[joint] >= 0) {
            frame wanted = pose_local_frame(self->whole, whole_pose, self->whole_joints[joint]);
            fit_link(task_pose, self, joint, wanted, moving_only);
            fit_position_keys(task_pose, self, joint, wanted.position);
        }
    }
    ikb_pose_clamp(task_pose, part);
}

frame binding_tool(const binding *self, const ikb_goal *goal) {
    return goal_stated_tip(self->task, goal) == goal->tip
               ? FRAME_IDENTITY
               : frame_read(&ikb_rig_joint(ikb_task_rig(self->task), goal->tip)->origin);
}

int binding_goal_link(const binding *self, const ikb_goal *goal) {
    return self->whole_joints[goal_stated_tip(self->task, goal)];
}

void binding_compose(frame *links, const binding *self, const double *whole_pose,
                     const ikb_transform *task_links) {
    for (int joint = 0; joint < ikb_rig_joint_count(self->whole); joint++) {
        int in_task = self->task_joints[joint];
        int above = in_task >= 0 ? self->base : joint_parent(self->whole, joint);
        frame link = in_task >= 0 ? frame_read(&task_links[in_task])
                                  : pose_local_frame(self->whole, whole_pose, joint);
        links[joint] = above < 0 ? link : frame_mul(links[above], link);
    }
}
