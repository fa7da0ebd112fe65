/* What motion_write hands to the writer of each format. */
#ifndef IKBENCH_FORMATS_MOTION_WRITERS_H
#define IKBENCH_FORMATS_MOTION_WRITERS_H

#include <stdio.h>

#include "solvers/core/joint.h"

typedef struct baked_motion {
    const ikb_rig *rig;
    int joint_count, frame_count;
    double frame_time;
    frame *locals; /* frame by frame: each link in its parent's frame */
} baked_motion;

static inline frame baked_local(const baked_motion *motion, int frame_index, int joint) {
    return motion->locals[(size_t)frame_index * (size_t)motion->joint_count + (size_t)joint];
}

/* Whether a joint needs translation keys. Importers expect them of a root. */
static inline bool joint_translates(const ikb_joint *joint) {
    return joint->parent < 0 || joint->kind == IKB_SLIDER || joint->kind == IKB_FLOATING;
}

ikb_status bvh_write(FILE *out, const baked_motion *motion, ikb_error *error);
ikb_status glb_write(FILE *out, const baked_motion *motion, ikb_error *error);

#endif
