#include "scenarios/loader/singular.h"

#include <stdlib.h>

#include "scenarios/loader/pivots.h"
#include "solvers/core/error.h"

/* Loose enough for files whose right angles are rounded. Of radians, and of the reach. */
#define NEGLIGIBLE 1e-6

static void add_values(singularity_list *list, const chain_survey *chain, int joint,
                       const double *values) {
    const ikb_rig *rig = ikb_task_rig(chain->task);
    for (int i = 0; i < joint_value_count(ikb_rig_joint(rig, joint)); i++) {
        singular_value added = {list->group_count, ikb_rig_pose_offset(rig, joint) + i, values[i]};
        (void)TRY_APPEND(list->memory, list->values, added);
    }
}

static double *values_of(double *pose, const chain_survey *chain, const pivot *joint) {
    int offset = ikb_rig_pose_offset(ikb_task_rig(chain->task), joint->joint);
    return offset < 0 ? NULL : pose + offset;
}

/* The turn of a hinge that lays `moving` over `wanted`, as seen along its axis. */
static double turn_between(const pivot *hinge, vec3 moving, vec3 wanted) {
    moving = vec3_across(moving, hinge->axis);
    return atan2(vec3_dot(vec3_cross(moving, wanted), hinge->axis), vec3_dot(moving, wanted));
}

/* Lines the joint's outgoing segment up with its incoming one, in `pose`. False if it cannot. */
static bool straighten(double *pose, const chain_survey *chain, const pivot *joint) {
    double *values = values_of(pose, chain, joint);
    vec3 incoming = vec3_sub(joint->point, joint[-1].point);
    vec3 outgoing = vec3_sub(joint[1].point, joint->point);
    if (joint->is_hinge) {
        incoming = vec3_across(incoming, joint->axis);
        outgoing = vec3_across(outgoing, joint->axis);
    }
    double shorter = fmin(vec3_length(incoming), vec3_length(outgoing));
    if (!values || shorter < NEGLIGIBLE * ikb_task_reach(chain->task)) {
        return false;
    }
    if (joint->is_hinge) {
        *values += turn_between(joint, outgoing, incoming);
        return true;
    }
    quat to_link = quat_inverse(quat_read(chain->frames[joint->joint].rotation));
    quat turn = quat_between(vec3_unit(quat_rotate(to_link, outgoing)),
                             vec3_unit(quat_rotate(to_link, incoming)));
    quat_write(values, quat_mul(quat_read(values), turn));
    return true;
}

/* One singularity: every joint as straight as its limits allow. */
static void add_straight_chain(singularity_list *list, const chain_survey *chain, double *pose) {
    const ikb_rig *rig = ikb_task_rig(chain->task);
    int first = list->values.count;
    memcpy(pose, chain->pose, (size_t)ikb_rig_pose_size(rig) * sizeof *pose);
    for (const pivot *joint = chain->pivots + 1; joint < chain->pivots + chain->count; joint++) {
        if (straighten(pose, chain, joint)) {
            add_values(list, chain, joint->joint, values_of(pose, chain, joint));
        }
    }
    ikb_pose_clamp(pose, rig);
    for (int i = first; i < list->values.count; i++) {
        list->values.items[i].value = pose[list->values.items[i].offset];
    }
    list->group_count += list->values.count > first;
}

static bool are_parallel(const pivot *a, const pivot *b) {
    return a->is_hinge && b->is_hinge && vec3_length(vec3_cross(a->axis, b->axis)) < NEGLIGIBLE;
}

/* Whether turning a hinge by `turn` makes the axis after it redundant: it lies on the axis before,
 * or is a fourth parallel one. */
static bool locks(const chain_survey *chain, const pivot *joint, double turn) {
    quat rotation = quat_about(joint->axis, turn);
    pivot after = joint[1];
    after.axis = quat_rotate(rotation, after.axis);
    after.point =
        vec3_add(joint->point, quat_rotate(rotation, vec3_sub(after.point, joint->point)));
    if (!are_parallel(&joint[-1], &after) || are_parallel(&joint[-1], joint)) {
        return false;
    }
    double apart = vec3_distance(after.point, pivot_foot(&joint[-1], after.point));
    return apart < NEGLIGIBLE * ikb_task_reach(chain->task) ||
           (joint - chain->pivots >= 3 && are_parallel(&joint[-1], &joint[-2]) &&
            are_parallel(&joint[-1], &joint[-3]));
}

/* One singularity for each angle, within limits, at which a hinge lines up its neighbours' axes. */
static void add_gimbal_locks(singularity_list *list, const chain_survey *chain) {
    for (const pivot *joint = chain->pivots + 1; joint + 1 < chain->pivots + chain->count;
         joint++) {
        const double *middle = values_of(chain->pose, chain, joint);
        for (int sign = -1; sign <= 1 && middle && joint->is_hinge; sign += 2) {
            double turn = turn_between(joint, joint[1].axis, vec3_scale(joint[-1].axis, sign));
            const ikb_joint *limits = ikb_rig_joint(ikb_task_rig(chain->task), joint->joint);
            double value = *middle + turn;
            if (value >= limits->lower && value <= limits->upper && locks(chain, joint, turn)) {
                add_values(list, chain, joint->joint, &value);
                list->group_count++;
            }
        }
    }
}

static ikb_status search_chains(singularity_list *list, chain_survey *survey, double *pose,
                                ikb_error *error) {
    for (int g = 0; g < ikb_task_settings(survey->task)->goal_count; g++) {
        survey_trace(survey, ikb_task_goal(survey->task, g)->tip, (vec3){0, 0, 0});
        add_straight_chain(list, survey, pose);
        add_gimbal_locks(list, survey);
    }
    TRY(arena_status(list->memory, error));
    return list->group_count > 0 ? IKB_OK
                                 : FAIL(error, IKB_BAD_INPUT,
                                        "this chain has no limb to straighten or axes to line up");
}

ikb_status singularities_find(singularity_list *list, arena *memory, const ikb_task *task,
                              const double *start, ikb_error *error) {
    *list = (singularity_list){.memory = memory};
    chain_survey survey;
    ikb_status status = survey_create(&survey, task, error);
    double *pose = TRY_NEW(&survey.memory, double, ikb_rig_pose_size(ikb_task_rig(task)));
    if (status == IKB_OK) {
        survey_set_start(&survey, start);
        status = pose ? search_chains(list, &survey, pose, error) : FAIL_MEMORY(error);
    }
    survey_free(&survey);
    return status;
}

void singularity_impose(double *pose, const singularity_list *list, int group) {
    for (int i = 0; i < list->values.count; i++) {
        if (list->values.items[i].group == group) {
            pose[list->values.items[i].offset] = list->values.items[i].value;
        }
    }
}
