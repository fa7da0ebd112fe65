/* The way through a rig from one link to another, which may pass a joint from child to parent. */
#ifndef IKBENCH_CORE_ROUTE_H
#define IKBENCH_CORE_ROUTE_H

#include "solvers/core/geometry.h"

/* The lowest link that is at or above both; -1 for the world. */
static inline int route_fork(const ikb_rig *rig, int first, int second) {
    while (first != second) {
        int *lower = first > second ? &first : &second;
        *lower = ikb_rig_joint(rig, *lower)->parent;
    }
    return first;
}

/* Turns a joint's values in the source rig into those of the task's joint, and back. A reversed
 * hinge or slider keeps its value, because its axis is turned round. */
static inline void route_convert_values(double *values, const ikb_joint *joint) {
    if (joint->reversed && joint->kind == IKB_BALL) {
        quat_write(values, quat_inverse(quat_read(values)));
    } else if (joint->reversed && joint->kind == IKB_FLOATING) {
        quat back = quat_inverse(quat_read(values + 3));
        vec3_write(values, quat_rotate(quat_unit(back), vec3_scale(vec3_read(values), -1)));
        quat_write(values + 3, back);
    }
}

/* How many joints of a task's rig are reversed. They are its first. */
static inline int route_reversed_count(const ikb_rig *rig) {
    int count = 0;
    while (count < ikb_rig_joint_count(rig) && ikb_rig_joint(rig, count)->reversed) {
        count++;
    }
    return count;
}

/* route_convert_values() for every joint, in a pose that is laid out as the task's. */
static inline void route_convert_pose(double *pose, const ikb_rig *rig) {
    for (int i = route_reversed_count(rig) - 1; i >= 0; i--) {
        if (ikb_rig_pose_offset(rig, i) >= 0) {
            route_convert_values(pose + ikb_rig_pose_offset(rig, i), ikb_rig_joint(rig, i));
        }
    }
}

#endif
