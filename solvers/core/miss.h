/* How far a tip is from its target, in double precision. */
#ifndef IKBENCH_CORE_MISS_H
#define IKBENCH_CORE_MISS_H

#include "solvers/core/geometry.h"

/* Zero for a part that the goal does not match. */
typedef struct goal_miss {
    double distance, angle;
} goal_miss;

static inline goal_miss miss_of(const ikb_goal *goal, const ikb_target *target, frame tip) {
    vec3 sight = vec3_sub(vec3_read(target->position), tip.position);
    goal_miss off = {0, 0};
    if (goal->match == IKB_MATCH_POSITION || goal->match == IKB_MATCH_POSE) {
        off.distance = vec3_length(sight);
    }
    if (goal->match == IKB_MATCH_AIM) {
        vec3 facing = quat_rotate(tip.rotation, vec3_read(goal->forward));
        off.angle = atan2(vec3_length(vec3_cross(facing, sight)), vec3_dot(facing, sight));
    } else if (goal->match != IKB_MATCH_POSITION) {
        quat turn = quat_mul(quat_inverse(tip.rotation), quat_read(target->rotation));
        off.angle = vec3_length(quat_log(turn));
    }
    return off;
}

#endif
