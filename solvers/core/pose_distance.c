#include "solvers/core/pose_distance.h"

#include "solvers/core/joint.h"
#include "solvers/core/turns.h"

typedef enum value_kind { PERIODIC_ANGLE, GEARED_ANGLE, LENGTH, QUATERNION } value_kind;

typedef struct measured_value {
    value_kind kind;
    int place; /* in a pose */
} measured_value;

static void add_joint(pose_metric *self, const ikb_joint *joint, int place, bool is_geared) {
    if (joint_is_scalar(joint)) {
        value_kind angle = is_geared ? GEARED_ANGLE : PERIODIC_ANGLE;
        self->values[self->count++] =
            (measured_value){joint->kind == IKB_SLIDER ? LENGTH : angle, place};
        return;
    }
    for (int i = 4; i < joint_value_count(joint); i++) {
        self->values[self->count++] = (measured_value){LENGTH, place++};
    }
    self->values[self->count++] = (measured_value){QUATERNION, place};
}

pose_metric pose_metric_find(const ikb_task *task, arena *memory) {
    const ikb_rig *rig = ikb_task_rig(task);
    int joints = ikb_rig_joint_count(rig);
    pose_metric found = {ARENA_NEW(memory, measured_value, ikb_rig_pose_size(rig)), 0,
                         1 / ikb_task_reach(task)};
    bool *geared = ARENA_NEW(memory, bool, joints);
    for (int i = 0; !memory->failed && i < joints; i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->leader >= 0 && !comes_back_with_leader(joint)) {
            geared[joint->leader] = true;
        }
    }
    for (int i = 0; !memory->failed && i < joints; i++) {
        int place = ikb_rig_pose_offset(rig, i);
        if (place >= 0 && ikb_task_joint_moves(task, i)) {
            add_joint(&found, ikb_rig_joint(rig, i), place, geared[i]);
        }
    }
    return found;
}

double pose_distance_squared(const pose_metric *self, const double *one, const double *other) {
    double sum = 0;
    for (const measured_value *each = self->values; each < self->values + self->count; each++) {
        double apart = one[each->place] - other[each->place];
        if (each->kind == PERIODIC_ANGLE) {
            apart = angle_wrapped(apart);
        } else if (each->kind == LENGTH) {
            apart *= self->per_length;
        } else if (each->kind == QUATERNION) {
            quat back = quat_inverse(quat_read(one + each->place));
            apart = vec3_length(quat_log(quat_mul(back, quat_read(other + each->place))));
        }
        sum += apart * apart;
    }
    return sum;
}
