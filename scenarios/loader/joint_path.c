/* A rotation is mixed as a swing vector and a twist angle, in which its limits are convex. */
#include "scenarios/loader/joint_path.h"

#include "solvers/core/joint.h"

/* Where in a pose the joint's quaternion is, or -1. */
static int rotation_offset(const ikb_rig *rig, int joint) {
    int count = joint_value_count(ikb_rig_joint(rig, joint));
    return count < 4 ? -1 : ikb_rig_pose_offset(rig, joint) + count - 4;
}

static void split_rotation(double values[4], const ikb_joint *joint) {
    vec3 axis = vec3_read(joint->axis);
    quat relative = quat_mul(quat_inverse(quat_read(joint->centre)), quat_read(values));
    double twist = remainder(2 * atan2(vec3_dot(quat_vector(relative), axis), relative.w), 2 * PI);
    vec3_write(values, quat_log(quat_mul(relative, quat_about(axis, -twist))));
    values[3] = twist;
}

static void join_rotation(double values[4], const ikb_joint *joint) {
    quat twist = quat_about(vec3_read(joint->axis), values[3]);
    quat relative = quat_mul(quat_exp(vec3_read(values)), twist);
    quat_write(values, quat_unit(quat_mul(quat_read(joint->centre), relative)));
}

static void convert_rotations(double *pose, const ikb_rig *rig,
                              void convert(double values[4], const ikb_joint *joint)) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int offset = rotation_offset(rig, i);
        if (offset >= 0) {
            convert(pose + offset, ikb_rig_joint(rig, i));
        }
    }
}

void joint_path_prepare(double *poses, const ikb_rig *rig) {
    for (int i = 0; i < JOINT_PATH_POSE_COUNT; i++) {
        convert_rotations(poses + i * ikb_rig_pose_size(rig), rig, split_rotation);
    }
}

/* Goes from 0 to `depth` and back, at rest at both ends. */
static double swing_share(double seconds, double period, double depth) {
    return depth * (1 - cos(2 * PI * seconds / period)) / 2;
}

void joint_path_sample(double *pose, const double *prepared, const ikb_rig *rig, double seconds) {
    int size = ikb_rig_pose_size(rig);
    double to_second = swing_share(seconds, 4.0, 0.5);
    double to_third = swing_share(seconds, 2.5, 0.25);
    for (int i = 0; i < size; i++) {
        pose[i] = prepared[i] + to_second * (prepared[size + i] - prepared[i]) +
                  to_third * (prepared[2 * size + i] - prepared[i]);
    }
    convert_rotations(pose, rig, join_rotation);
}
