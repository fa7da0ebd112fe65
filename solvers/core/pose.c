/* Poses of a rig in double precision: forward kinematics, limits and sampling. */
#include "solvers/core/ball_limits.h"
#include "solvers/core/random.h"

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
        ikb_rig_sampling_range(&lower, &upper, rig, i);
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
            ikb_rig_sampling_range(&lower, &upper, rig, i);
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

void ikb_pose_clamp(double *pose, const ikb_rig *rig) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int offset = ikb_rig_pose_offset(rig, i);
        if (offset >= 0 && joint_is_scalar(joint)) {
            pose[offset] = clamp_scalar(joint, pose[offset]);
        } else if (joint_is_limited_ball(joint)) {
            quat_write(pose + offset, ball_clamp(joint, quat_read(pose + offset)));
        }
    }
}
