/* Motion as the keys of a file's nodes, and the writer of each format, which takes them. */
#ifndef IKBENCH_WRITERS_KEYS_H
#define IKBENCH_WRITERS_KEYS_H

#include <stdio.h>

#include "scenarios/formats/animation.h"
#include "scenarios/formats/writers/motion.h"

enum { TRACK_TARGET_COUNT = TRACK_SCALE + 1 };

typedef struct motion_keys {
    const char *name;
    const ikb_rig *rig;
    int joint_count, frame_count;
    double frame_time;
    placement *values;                    /* frame by frame: each joint's node in its parent */
    bool (*is_keyed)[TRACK_TARGET_COUNT]; /* per joint; what is not stays as it is at rest */
    const figure *meshes;                 /* for a new file; or NULL */
    const animation *source;              /* the file to add the keys to; or NULL */
} motion_keys;

static inline placement *key_at(const motion_keys *keys, int frame_index, int joint) {
    return &keys->values[(size_t)frame_index * (size_t)keys->joint_count + (size_t)joint];
}

typedef ikb_status motion_writer(FILE *out, const motion_keys *keys, ikb_error *error);

motion_writer bvh_write, glb_write, glb_rewrite, fbx_write, fbx_rewrite;

#endif
