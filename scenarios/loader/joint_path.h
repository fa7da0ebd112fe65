/* The motion behind `from: path`: a smooth curve in joint space, which sways from one pose towards
 * two others and so stays within the limits. */
#ifndef IKBENCH_LOADER_JOINT_PATH_H
#define IKBENCH_LOADER_JOINT_PATH_H

#include <ikbench/ikbench.h>

enum { JOINT_PATH_POSE_COUNT = 3 };

/* Rewrites JOINT_PATH_POSE_COUNT poses in a row in the form that joint_path_sample() takes. */
void joint_path_prepare(double *poses, const ikb_rig *rig);
/* At 0 seconds this is the first pose. */
void joint_path_sample(double *pose, const double *prepared, const ikb_rig *rig, double seconds);

#endif
