/* Poses of a rig in double precision: forward kinematics, limits and sampling. */
#include "solvers/core/random.h"
#include "solvers/core/sampling.h"

/* Ball limits are met with this much to spare, so that rounding cannot carry a pose past them. */
#define BALL_MARGIN 1e-12

static double scalar_value(const ikb_rig *rig, int index, const double *pose) {
    const ikb_joint *joint = ikb_rig_joint(rig, index);
    if (joint->leader < 0) {
        return pose[ikb_rig_pose_offset(rig, index)];
    }
    return joint->multiplier * pose[ikb_rig_pose_offset(rig, joint->leader)] + joint->offset;
}

static frame joint_motion(const ikb_rig *rig, int index, const double *pose) {
    const ikb_joint *joint = ikb_rig_joint(rig, index);
    int offset = ikb_rig_pose_offset(rig, index);
    frame motion = FRAME_IDENTITY;
    switch (joint->kind) {
    case IKB_FIXED:
        break;
    case IKB_HINGE:
        motion.rotation = quat_about(vec3_read(joint->axis), scalar_value(rig, index, pose));
        break;
    case IKB_SLIDER:
        motion.position = vec3_scale(vec3_read(joint->axis), scalar_value(rig, index, pose));
        break;
    case IKB_BALL:
        motion.rotation = quat_unit(quat_read(pose + offset));
        break;
    case IKB_FLOATING:
        motion = (frame){vec3_read(pose + offset), quat_unit(quat_read(pose + offset + 3))};
        break;
    }
    return motion;
}

void ikb_forward_kinematics(ikb_transform *frames, const ikb_rig *rig, const double *pose) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        frame link = frame_read(&joint->origin);
        if (joint->kind != IKB_FIXED) {
            link = frame_mul(link, joint_motion(rig, i, pose));
        }
        if (joint->parent >= 0) {
            link = frame_mul(frame_read(&frames[joint->parent]), link);
        }
        frame_write(&frames[i], link);
    }
}

void ikb_pose_zero(double *pose, const ikb_rig *rig) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int count = joint_value_count(ikb_rig_joint(rig, i));
        for (int value = 0; value < count; value++) {
            pose[ikb_rig_pose_offset(rig, i) + value] = count > 1 && value == count - 1;
        }
    }
}

void ikb_pose_mid(double *pose, const ikb_rig *rig) {
    ikb_pose_zero(pose, rig);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int offset = ikb_rig_pose_offset(rig, i);
        double lower;
        double upper;
        joint_sampling_range(&lower, &upper, joint);
        if (offset >= 0 && joint_is_scalar(joint)) {
            pose[offset] = (lower + upper) / 2;
        } else if (joint_is_limited_ball(joint)) {
            quat_write(pose + offset, ball_rotation(joint, QUAT_IDENTITY, (lower + upper) / 2));
        }
    }
}

static quat random_rotation(const ikb_joint *joint, random_stream *stream) {
    double shares[3];
    for (int i = 0; i < 3; i++) {
        shares[i] = random_between(stream, 0, 1);
    }
    return rotation_sample(joint, shares);
}

void ikb_pose_random(double *pose, const ikb_rig *rig, uint64_t seed, uint64_t index) {
    random_stream stream = random_start(seed, index);
    ikb_pose_zero(pose, rig);
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int offset = ikb_rig_pose_offset(rig, i);
        if (offset >= 0 && joint_is_scalar(joint)) {
            double lower;
            double upper;
            joint_sampling_range(&lower, &upper, joint);
            pose[offset] = random_between(&stream, lower, upper);
        } else if (offset >= 0) {
            quat_write(pose + offset + joint_value_count(joint) - 4,
                       random_rotation(joint, &stream));
        }
    }
}

static double clamp_scalar(const ikb_joint *joint, double value) {
    if (joint_turns_fully(joint) && value > joint->upper) {
        value -= 2 * PI * ceil((value - joint->upper) / (2 * PI));
    } else if (joint_turns_fully(joint) && value < joint->lower) {
        value += 2 * PI * ceil((joint->lower - value) / (2 * PI));
    }
    return isnan(value) ? value : fmin(fmax(value, joint->lower), joint->upper);
}

static quat clamp_ball(const ikb_joint *joint, quat rotation) {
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
    if (allowed_swing == vec3_length(swing) && allowed_twist == twist) {
        return rotation;
    }
    return ball_rotation(joint, quat_about(vec3_unit(swing), allowed_swing), allowed_twist);
}

void ikb_pose_clamp(double *pose, const ikb_rig *rig) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int offset = ikb_rig_pose_offset(rig, i);
        if (offset >= 0 && joint_is_scalar(joint)) {
            pose[offset] = clamp_scalar(joint, pose[offset]);
        } else if (joint_is_limited_ball(joint)) {
            quat_write(pose + offset, clamp_ball(joint, quat_read(pose + offset)));
        }
    }
}
