/* Random poses and their link frames, as ikb_pose_random() and ikb_forward_kinematics() give them,
 * from a table prepared once. Those two would cost more than solving the problems does. */
#ifndef IKBENCH_LOADER_POSE_SAMPLER_H
#define IKBENCH_LOADER_POSE_SAMPLER_H

#include "solvers/core/geometry.h"

/* Holds a workspace: one per thread. */
typedef struct poser {
    const ikb_rig *rig;
    int count;
    struct posing_step *steps;
    bool has_rotations; /* a ball or a floating joint */
    frame *frames;      /* of every link, from poser_place() */
} poser;

ikb_status poser_create(poser *self, const ikb_rig *rig, ikb_error *error);
void poser_free(poser *self);
void poser_draw(double *pose, const poser *self, uint64_t seed, uint64_t index);
/* The pose's quaternions must be of unit length. */
void poser_place(poser *self, const double *pose);

#endif
