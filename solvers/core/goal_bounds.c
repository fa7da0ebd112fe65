#include "solvers/core/goal_bounds.h"

#include "solvers/core/goal.h"

/* The furthest that a joint can carry its link from its origin. */
static double longest_travel(const ikb_rig *rig, const ikb_joint *joint) {
    if (joint->kind != IKB_SLIDER) {
        return joint->kind == IKB_FLOATING ? HUGE_VAL : 0;
    }
    if (joint->leader < 0) {
        return fmax(-joint->lower, joint->upper);
    }
    const ikb_joint *leader = ikb_rig_joint(rig, joint->leader);
    double furthest = joint->multiplier == 0 ? 0 : fmax(-leader->lower, leader->upper);
    return fabs(joint->multiplier) * furthest + fabs(joint->offset);
}

static goal_bound bound_of(const ikb_rig *rig, int tip) {
    goal_bound bound = {{0, 0, 0}, 0, 0};
    double longest_link = 0;
    for (int i = tip; i >= 0; i = ikb_rig_joint(rig, i)->parent) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->kind != IKB_FIXED) {
            longest_link = fmax(longest_link, vec3_length(bound.centre));
            bound.radius += vec3_length(bound.centre) + longest_travel(rig, joint);
            bound.centre = (vec3){0, 0, 0};
        }
        bound.centre = frame_apply(frame_read(&joint->origin), bound.centre);
    }
    bound.hollow = 2 * longest_link - bound.radius;
    return bound;
}

goal_bound *goal_bounds_find(const ikb_task *task, arena *memory) {
    int count = ikb_task_settings(task)->goal_count;
    goal_bound *bounds = ARENA_NEW(memory, goal_bound, count);
    for (int g = 0; bounds && g < count; g++) {
        bounds[g] = bound_of(ikb_task_rig(task), ikb_task_goal(task, g)->tip);
    }
    return bounds;
}

bool goal_bounds_admit(const goal_bound *bounds, const ikb_task *task, const ikb_target *targets) {
    const ikb_task_config *settings = ikb_task_settings(task);
    double by_energy = sqrt(2 * settings->energy_tolerance);
    for (int g = 0; g < settings->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(task, g);
        if (!goal_matches_position(goal) || goal->relative_to >= 0) {
            continue;
        }
        double slack = by_energy > 0 ? by_energy : goal_position_tolerance(task, goal);
        slack +=
            goal_part_has_ranges(goal, POSITION_RANGES) ? goal_leeway(goal, POSITION_RANGES) : 0;
        double distance = vec3_length(vec3_sub(vec3_read(targets[g].position), bounds[g].centre));
        if (!(distance <= bounds[g].radius + slack && distance >= bounds[g].hollow - slack)) {
            return false;
        }
    }
    return true;
}
