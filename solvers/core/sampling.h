/* Rotations of a ball joint, from its swing and twist or from uniform numbers. */
#ifndef IKBENCH_CORE_SAMPLING_H
#define IKBENCH_CORE_SAMPLING_H

#include "solvers/core/joint.h"

static inline quat ball_rotation(const ikb_joint *joint, quat swing, double twist) {
    return quat_mul(quat_read(joint->centre),
                    quat_mul(swing, quat_about(vec3_read(joint->axis), twist)));
}

/* From three numbers in [0, 1): a direction uniform over the cone and a uniform twist. Without
 * limits, that is a uniform rotation. */
static inline quat rotation_sample(const ikb_joint *joint, const double *shares) {
    ikb_joint free_ball;
    if (!joint_is_limited_ball(joint)) {
        free_ball = ikb_default_joint();
        joint = &free_ball;
    }
    vec3 axis = vec3_read(joint->axis);
    vec3 across = vec3_perpendicular(axis);
    double half_sine = sqrt(shares[0]) * (joint->swing < PI ? sin(joint->swing / 2) : 1);
    double heading = 2 * PI * shares[1];
    vec3 v = vec3_add(vec3_scale(across, half_sine * cos(heading)),
                      vec3_scale(vec3_cross(axis, across), half_sine * sin(heading)));
    double twist = joint_turns_fully(joint)
                       ? PI * (2 * shares[2] - 1)
                       : joint->lower + (joint->upper - joint->lower) * shares[2];
    return ball_rotation(joint, (quat){v.x, v.y, v.z, sqrt(1 - half_sine * half_sine)}, twist);
}

#endif
