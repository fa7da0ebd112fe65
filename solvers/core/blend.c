#include "solvers/core/blend.h"

#include "solvers/core/joint.h"

static void blend_joint(double *solved, const double *fk, double weight, const ikb_joint *joint) {
    int count = joint_value_count(joint);
    int linear = joint_is_scalar(joint) ? count : count - 4;
    for (int i = 0; i < linear; i++) {
        double change = solved[i] - fk[i];
        bool wraps = joint->kind == IKB_HINGE && joint_turns_fully(joint);
        solved[i] = fk[i] + weight * (wraps ? remainder(change, 2 * PI) : change);
    }
    if (linear < count) {
        quat from = quat_unit(quat_read(fk + linear));
        quat_write(solved + linear, quat_slerp(from, quat_read(solved + linear), weight));
    }
}

void blend_pose(double *solved, const double *fk, double weight, const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int offset = ikb_rig_pose_offset(rig, i);
        if (offset < 0 || !ikb_task_joint_moves(task, i)) {
            continue;
        }
        if (weight > 0) {
            blend_joint(solved + offset, fk + offset, weight, joint);
        } else {
            memcpy(solved + offset, fk + offset, (size_t)joint_value_count(joint) * sizeof *fk);
        }
    }
    /* The short way between two rotations within a ball's limits can leave them. */
    ikb_pose_clamp(solved, rig);
}
