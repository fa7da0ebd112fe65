#include "scenarios/loader/pivots.h"

#include "solvers/core/error.h"

enum { SWEEP_LIMIT = 100 };

ikb_status survey_create(chain_survey *survey, const ikb_task *task, ikb_error *error) {
    const ikb_rig *rig = ikb_task_rig(task);
    *survey = (chain_survey){.task = task};
    survey->pose = TRY_NEW(&survey->memory, double, ikb_rig_pose_size(rig));
    survey->frames = TRY_NEW(&survey->memory, ikb_transform, ikb_rig_joint_count(rig));
    survey->pivots = TRY_NEW(&survey->memory, pivot, ikb_rig_joint_count(rig) + 1);
    return arena_status(&survey->memory, error);
}

void survey_free(chain_survey *survey) {
    arena_free(survey->memory);
}

void pose_hold_still(double *pose, const double *start, const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int offset = ikb_rig_pose_offset(rig, i);
        if (offset >= 0 && !ikb_task_joint_moves(task, i)) {
            size_t count = (size_t)joint_value_count(ikb_rig_joint(rig, i));
            memcpy(pose + offset, start + offset, count * sizeof *pose);
        }
    }
}

bool task_holds_joints_still(const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (ikb_rig_pose_offset(rig, i) >= 0 && !ikb_task_joint_moves(task, i)) {
            return true;
        }
    }
    return false;
}

void survey_set_start(chain_survey *survey, const double *start) {
    const ikb_rig *rig = ikb_task_rig(survey->task);
    ikb_pose_mid(survey->pose, rig);
    pose_hold_still(survey->pose, start, survey->task);
    ikb_forward_kinematics(survey->frames, rig, survey->pose);
}

/* How far a hinge or slider may go either way from the middle of its range. */
static double half_range(const ikb_rig *rig, const ikb_joint *joint) {
    if (joint->leader < 0) {
        return (joint->upper - joint->lower) / 2;
    }
    double leader_range = half_range(rig, ikb_rig_joint(rig, joint->leader));
    return joint->multiplier == 0 ? 0 : fabs(joint->multiplier) * leader_range;
}

static void reverse_pivots(chain_survey *survey) {
    for (int low = 0, high = survey->count; low < high; low++, high--) {
        pivot swapped = survey->pivots[low];
        survey->pivots[low] = survey->pivots[high];
        survey->pivots[high] = swapped;
    }
}

/* Walks up from the end point, and stops at a floating joint, above which nothing matters. */
static void collect_pivots(chain_survey *survey, int tip) {
    const ikb_rig *rig = ikb_task_rig(survey->task);
    for (int i = tip; i >= 0 && survey->floating < 0; i = ikb_rig_joint(rig, i)->parent) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int driver = joint->leader >= 0 ? joint->leader : i;
        if (joint->kind == IKB_FIXED || !ikb_task_joint_moves(survey->task, driver)) {
            continue;
        }
        frame link = frame_read(&survey->frames[i]);
        vec3 axis = quat_rotate(link.rotation, vec3_read(joint->axis));
        survey->has_mimic = survey->has_mimic || joint->leader >= 0;
        if (joint->kind == IKB_SLIDER) {
            survey->pivots[survey->count].slide += half_range(rig, joint);
            survey->rail = vec3_scale(axis, half_range(rig, joint));
            continue;
        }
        bool is_hinge = joint->kind == IKB_HINGE;
        double swing = joint->kind == IKB_BALL ? joint->swing : PI;
        double turn = fmin(is_hinge ? half_range(rig, joint) : swing, PI);
        survey->pivots[++survey->count] = (pivot){i, link.position, is_hinge, axis, turn, 0};
        survey->rail = (vec3){0, 0, 0};
        survey->floating = joint->kind == IKB_FLOATING ? i : -1;
    }
    reverse_pivots(survey);
}

/* Unfolded about the axis into one plane, the shortest path between the neighbours is straight. It
 * meets the axis where it divides their feet in the ratio of their distances from it. */
static vec3 shortest_crossing(const pivot *hinge, vec3 before, vec3 after, double least_length) {
    vec3 foot_before = pivot_foot(hinge, before);
    vec3 foot_after = pivot_foot(hinge, after);
    double away_before = vec3_distance(before, foot_before);
    double away = away_before + vec3_distance(after, foot_after);
    if (away < least_length) {
        return foot_after;
    }
    return vec3_add(foot_before, vec3_scale(vec3_sub(foot_after, foot_before), away_before / away));
}

/* Any number of sweeps gives a true bound, and more give a tighter one. Each ends with the first
 * pivot level with the second. */
static void shorten_path(chain_survey *survey) {
    double reach = ikb_task_reach(survey->task);
    double moved = HUGE_VAL;
    for (int sweep = 0; sweep < SWEEP_LIMIT && moved > 1e-14 * reach; sweep++) {
        moved = sweep == 0 ? HUGE_VAL : 0;
        for (int i = survey->count - 1; i >= 0; i--) {
            pivot *each = &survey->pivots[i];
            if (!each->is_hinge) {
                continue;
            }
            vec3 point = i == 0 || sweep == 0
                             ? pivot_foot(each, each[1].point)
                             : shortest_crossing(each, each[-1].point, each[1].point, 1e-9 * reach);
            moved = fmax(moved, vec3_distance(point, each->point));
            each->point = point;
        }
    }
}

void survey_trace(chain_survey *survey, int tip, vec3 point_local) {
    survey->pivots[0] =
        (pivot){.joint = tip, .point = frame_apply(frame_read(&survey->frames[tip]), point_local)};
    survey->count = 0;
    survey->rail = (vec3){0, 0, 0};
    survey->floating = -1;
    survey->has_mimic = false;
    collect_pivots(survey, tip);
    shorten_path(survey);
}
