/* Brings a ball within its limits, in double precision. */
#ifndef IKBENCH_CORE_BALL_LIMITS_H
#define IKBENCH_CORE_BALL_LIMITS_H

#include "solvers/core/sampling.h"

/* Ball limits are met with this much to spare, so that rounding cannot carry a pose past them. */
#define BALL_MARGIN 1e-12

/* About its centre, a ball's rotation is (v, c sin(twist / 2), c cos(twist / 2)), where v is across
 * the axis and c = cos(swing / 2). Near a swing of half a turn c is tiny, and the twist is barely
 * defined: rounding moves it by epsilon / c, and by epsilon / c^2 when it is read from a matrix.
 * But it is as cheap to mend, since turning those two small parts alone hardly moves the link.
 *
 * This does so, if c is below `folded` and the twist is not safely within its range. */
static inline quat ball_secure_twist(const ikb_joint *joint, quat rotation, double folded) {
    const double matrix_rounding = 4e-15;
    const double narrowest = 1e-6; /* how well a range of no width is met */
    vec3 axis = vec3_read(joint->axis);
    quat relative = quat_mul(quat_inverse(quat_read(joint->centre)), rotation);
    double along = vec3_dot(quat_vector(relative), axis);
    double squared = along * along + relative.w * relative.w;
    if (joint_turns_fully(joint) || !(squared < folded * folded * quat_dot(relative, relative))) {
        return rotation;
    }
    double middle = (joint->lower + joint->upper) / 2;
    double half_range = (joint->upper - joint->lower) / 2;
    double least_squared = matrix_rounding / (half_range > 0 ? half_range : narrowest);
    double twist = remainder(2 * atan2(along, relative.w) - middle, 2 * PI);
    if (squared >= least_squared && fabs(twist) <= half_range - matrix_rounding / squared) {
        return rotation;
    }
    squared = fmax(squared, fmin(2 * least_squared, 1e-6));
    double room = fmax(half_range - 2 * (BALL_MARGIN + matrix_rounding / squared), 0);
    double turn = (fmin(fmax(twist, -room), room) - twist) / 2;
    double half = atan2(along, relative.w) + turn;
    vec3 v = vec3_add(quat_vector(relative), vec3_scale(axis, sqrt(squared) * sin(half) - along));
    relative = (quat){v.x, v.y, v.z, sqrt(squared) * cos(half)};
    return quat_unit(quat_mul(quat_read(joint->centre), relative));
}

/* Clamps the swing and the twist, each on its own. A rotation within both comes back as it is. */
static inline quat ball_clamp(const ikb_joint *joint, quat rotation) {
    const double folded = 0.1; /* above this, BALL_MARGIN is enough */
    vec3 axis = vec3_read(joint->axis);
    quat relative = quat_mul(quat_inverse(quat_read(joint->centre)), quat_unit(rotation));
    double twist = remainder(2 * atan2(vec3_dot(quat_vector(relative), axis), relative.w), 2 * PI);
    vec3 swing = quat_log(quat_mul(relative, quat_about(axis, -twist)));
    double allowed_swing = fmin(vec3_length(swing), fmax(joint->swing - BALL_MARGIN, 0));
    double allowed_twist = twist;
    if (!joint_turns_fully(joint)) {
        double middle = (joint->lower + joint->upper) / 2;
        double half_range = fmax((joint->upper - joint->lower) / 2 - BALL_MARGIN, 0);
        double from_middle = remainder(twist - middle, 2 * PI);
        if (fabs(from_middle) > half_range) {
            allowed_twist = middle + copysign(half_range, from_middle);
        }
    }
    if (allowed_swing != vec3_length(swing) || allowed_twist != twist) {
        rotation = ball_rotation(joint, quat_about(vec3_unit(swing), allowed_swing), allowed_twist);
    }
    return ball_secure_twist(joint, rotation, folded);
}

#endif
