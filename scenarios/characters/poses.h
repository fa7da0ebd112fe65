/* Single joints of a pose, in the rig's own units and axes, and their places in its tree. */
#ifndef IKBENCH_CHARACTERS_POSES_H
#define IKBENCH_CHARACTERS_POSES_H

#include "scenarios/characters/stage.h"

/* A joint's value as a rotation; the identity for one that cannot turn. */
quat pose_rotation(const ikb_rig *rig, const double *pose, int joint);
/* A link's frame in that of an ancestor, or of the world for -1. NULL is the zero pose. */
frame pose_link_frame(const ikb_rig *rig, const double *pose, int joint, int ancestor);
/* Gives the joint the values that bring its link nearest to `wanted`, in its parent's frame. */
void pose_fit_joint(double *pose, const ikb_rig *rig, int joint, frame wanted);
/* Moves `pose` a share of the way to `other`, joint by joint. */
void pose_blend(double *pose, const ikb_rig *rig, const double *other, double share);

/* Whether `joint` is `ancestor` or hangs from it. */
bool joint_hangs_from(const ikb_rig *rig, int joint, int ancestor);
/* The lowest joint that both hang from, or -1. */
int joints_meeting_point(const ikb_rig *rig, int first, int second);
/* The child of `top` on the way to `bottom`, or `top` itself if they are one. */
int joint_towards(const ikb_rig *rig, int top, int bottom);
/* -1 if it has none that stands apart from it. */
int joint_farthest_child(const ikb_rig *rig, int parent);

static inline int joint_parent(const ikb_rig *rig, int joint) {
    return joint < 0 ? -1 : ikb_rig_joint(rig, joint)->parent;
}

static inline frame pose_local_frame(const ikb_rig *rig, const double *pose, int joint) {
    return pose_link_frame(rig, pose, joint, joint_parent(rig, joint));
}

#endif
