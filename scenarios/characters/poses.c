#include "scenarios/characters/poses.h"

#include "solvers/core/joint.h"

quat pose_rotation(const ikb_rig *rig, const double *pose, int joint) {
    const ikb_joint *about = ikb_rig_joint(rig, joint);
    int offset = ikb_rig_pose_offset(rig, joint);
    if (offset < 0 || about->kind == IKB_SLIDER) {
        return QUAT_IDENTITY;
    }
    if (about->kind == IKB_HINGE) {
        return quat_about(vec3_read(about->axis), pose[offset]);
    }
    return quat_read(pose + offset + joint_value_count(about) - 4);
}

void pose_blend(double *pose, const ikb_rig *rig, const double *other, double share) {
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        int count = joint_value_count(ikb_rig_joint(rig, joint));
        int at = ikb_rig_pose_offset(rig, joint);
        for (int plain = count < 4 ? count : count - 4; plain > 0; plain--, at++) {
            pose[at] = mix(pose[at], other[at], share);
        }
        if (count >= 4) {
            quat_write(pose + at, quat_slerp(quat_read(pose + at), quat_read(other + at), share));
        }
    }
}

frame pose_link_frame(const ikb_rig *rig, const double *pose, int joint, int ancestor) {
    frame link = FRAME_IDENTITY;
    while (joint > ancestor) {
        const ikb_joint *about = ikb_rig_joint(rig, joint);
        int offset = pose ? ikb_rig_pose_offset(rig, joint) : -1;
        frame motion = {{0, 0, 0}, pose ? pose_rotation(rig, pose, joint) : QUAT_IDENTITY};
        if (about->kind == IKB_FLOATING && offset >= 0) {
            motion.position = vec3_read(pose + offset);
        } else if (about->kind == IKB_SLIDER && offset >= 0) {
            motion.position = vec3_scale(vec3_read(about->axis), pose[offset]);
        }
        link = frame_mul(frame_mul(frame_read(&about->origin), motion), link);
        joint = about->parent;
    }
    return link;
}

void pose_fit_joint(double *pose, const ikb_rig *rig, int joint, frame wanted) {
    const ikb_joint *about = ikb_rig_joint(rig, joint);
    int offset = ikb_rig_pose_offset(rig, joint);
    frame motion = frame_mul(frame_inverse(frame_read(&about->origin)), wanted);
    if (about->kind == IKB_FLOATING) {
        vec3_write(pose + offset, motion.position);
        quat_write(pose + offset + 3, quat_unit(motion.rotation));
    } else if (about->kind == IKB_BALL) {
        quat_write(pose + offset, quat_unit(motion.rotation));
    } else if (about->kind == IKB_HINGE && offset >= 0) {
        pose[offset] = quat_twist(motion.rotation, vec3_read(about->axis));
    }
}

bool joint_hangs_from(const ikb_rig *rig, int joint, int ancestor) {
    while (joint > ancestor) {
        joint = joint_parent(rig, joint);
    }
    return joint == ancestor;
}

int joints_meeting_point(const ikb_rig *rig, int first, int second) {
    while (first != second) {
        int *lower = first > second ? &first : &second;
        *lower = joint_parent(rig, *lower);
    }
    return first;
}

int joint_towards(const ikb_rig *rig, int top, int bottom) {
    while (bottom > top && joint_parent(rig, bottom) != top) {
        bottom = joint_parent(rig, bottom);
    }
    return bottom;
}

int joint_farthest_child(const ikb_rig *rig, int parent) {
    int found = -1;
    double farthest = 0;
    for (int joint = parent + 1; joint < ikb_rig_joint_count(rig); joint++) {
        double distance = vec3_length(vec3_read(ikb_rig_joint(rig, joint)->origin.position));
        if (joint_parent(rig, joint) == parent && distance > farthest) {
            found = joint;
            farthest = distance;
        }
    }
    return found;
}
