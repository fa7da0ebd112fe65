#include "solvers/core/turns.h"

#include "solvers/core/joint.h"

#define TURN (2 * PI)

typedef struct turning_hinge {
    int value; /* its place in a pose */
    double lower, upper;
} turning_hinge;

turns turns_find(const ikb_task *task, arena *memory) {
    const ikb_rig *rig = ikb_task_rig(task);
    int joints = ikb_rig_joint_count(rig);
    turns found = {ARENA_NEW(memory, turning_hinge, joints), 0};
    bool *geared = ARENA_NEW(memory, bool, joints);
    if (memory->failed) {
        return found;
    }
    for (int i = 0; i < joints; i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->leader >= 0 && !comes_back_with_leader(joint)) {
            geared[joint->leader] = true;
        }
    }
    for (int i = 0; i < joints; i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->kind == IKB_HINGE && joint->leader < 0 && joint_turns_fully(joint) &&
            ikb_task_joint_moves(task, i) && !joint->has_preferred && !geared[i]) {
            found.hinges[found.count++] =
                (turning_hinge){ikb_rig_pose_offset(rig, i), joint->lower, joint->upper};
        }
    }
    return found;
}

void turns_take_nearest(const turns *self, double *answer, const double *start) {
    for (const turning_hinge *each = self->hinges; each < self->hinges + self->count; each++) {
        double value = answer[each->value];
        double away = start[each->value] - value;
        if (!(fabs(away) > PI)) {
            continue;
        }
        double fewest = ceil((each->lower - value) / TURN);
        double most = floor((each->upper - value) / TURN);
        value += TURN * fmin(fmax(round(away / TURN), fewest), most);
        if (isfinite(value)) {
            answer[each->value] = fmin(fmax(value, each->lower), each->upper);
        }
    }
}
