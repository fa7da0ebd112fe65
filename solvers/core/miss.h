/* How far a tip is from its target, in double precision. */
#ifndef IKBENCH_CORE_MISS_H
#define IKBENCH_CORE_MISS_H

#include "solvers/core/geometry.h"
#include "solvers/core/goal.h"

/* Zero for a part that the goal does not match. */
typedef struct goal_miss {
    double distance, angle;
} goal_miss;

/* The goal's tip in the frame of its targets, from the frames of ikb_forward_kinematics(). */
static inline frame goal_tip_frame(const ikb_goal *goal, const ikb_transform *frames) {
    frame tip = frame_read(&frames[goal->tip]);
    return goal->relative_to < 0
               ? tip
               : frame_mul(frame_inverse(frame_read(&frames[goal->relative_to])), tip);
}

static inline double miss_angle_between(vec3 a, vec3 b) {
    return atan2(vec3_length(vec3_cross(a, b)), vec3_dot(a, b));
}

/* How far `offset` is outside three of the goal's ranges. NaN stays NaN. */
static inline double miss_of_ranges(const ikb_goal *goal, int first, vec3 offset) {
    double parts[3];
    vec3_write(parts, offset);
    for (int k = 0; k < 3; k++) {
        parts[k] -= fmin(fmax(parts[k], goal->within[first + k][0]), goal->within[first + k][1]);
    }
    return vec3_length(vec3_read(parts));
}

/* `tip` is as goal_tip_frame() gives it. */
static inline goal_miss miss_of(const ikb_goal *goal, const ikb_target *target, frame tip) {
    vec3 sight = vec3_sub(vec3_read(target->position), tip.position);
    vec3 forward = vec3_read(goal->forward);
    quat wanted = quat_read(target->rotation);
    goal_miss off = {0, 0};
    if (goal_part_has_ranges(goal, POSITION_RANGES)) {
        vec3 offset = quat_rotate(quat_inverse(quat_unit(wanted)), vec3_scale(sight, -1));
        off.distance = miss_of_ranges(goal, POSITION_RANGES, offset);
    } else if (goal_matches_position(goal)) {
        off.distance = vec3_length(sight);
    }
    if (goal->match == IKB_MATCH_AIM || goal->match == IKB_MATCH_AXIS) {
        vec3 along = goal->match == IKB_MATCH_AIM ? sight : quat_rotate(quat_unit(wanted), forward);
        off.angle = miss_angle_between(quat_rotate(tip.rotation, forward), along);
    } else if (goal->match != IKB_MATCH_POSITION) {
        quat turn = quat_mul(quat_inverse(tip.rotation), wanted);
        off.angle = miss_of_ranges(goal, ROTATION_RANGES, quat_log(quat_inverse(turn)));
    }
    return off;
}

/* By the position and rotation tolerances, which an energy tolerance replaces. */
static inline bool miss_is_tolerated(goal_miss off, const ikb_task *task, const ikb_goal *goal) {
    return off.distance <= goal_position_tolerance(task, goal) &&
           off.angle <= goal_rotation_tolerance(task, goal);
}

#endif
