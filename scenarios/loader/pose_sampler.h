/* Random poses and their link frames, as ikb_pose_random() and ikb_forward_kinematics() give them,
 * from a table prepared once. Those two would cost more than solving the problems does. */
#ifndef IKBENCH_LOADER_POSE_SAMPLER_H
#define IKBENCH_LOADER_POSE_SAMPLER_H

#include "solvers/core/geometry.h"

/* Holds a workspace: one per thread. */
typedef struct pose_sampler {
    const ikb_rig *rig;
    int count;
    struct sampler_step *steps;
    bool has_rotations; /* a ball or a floating joint */
    frame *frames;      /* of every link, from pose_sampler_place() */
} pose_sampler;

ikb_status pose_sampler_create(pose_sampler *self, const ikb_rig *rig, ikb_error *error);
void pose_sampler_free(pose_sampler *self);
void pose_sampler_draw(double *pose, const pose_sampler *self, uint64_t seed, uint64_t index);
/* The pose's quaternions must be of unit length. */
void pose_sampler_place(pose_sampler *self, const double *pose);

#endif
