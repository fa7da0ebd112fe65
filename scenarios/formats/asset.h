/* A rig as read from a file, with any clips that came with it. */
#ifndef IKBENCH_FORMATS_ASSET_H
#define IKBENCH_FORMATS_ASSET_H

#include <ikbench/ikbench.h>

#include "scenarios/formats/link_geometry.h"
#include "solvers/core/arena.h"

typedef struct clip {
    char *name;
    double duration;   /* seconds */
    double frame_time; /* seconds between frames, as stored or as best fits the keys */
    int frame_count;
} clip;

/* What a file of spheres says besides the geometry. */
typedef struct sphere_settings {
    bool is_given;
    bool lists_pairs; /* the excluded pairs are all, so that not even adjacent links are added */
    double *self_margins; /* per joint, or NULL: see ikb_part */
} sphere_settings;

typedef struct asset {
    /* In the file's own units and axes. A skeleton's root bone floats, its other bones are free
     * balls that twist about the bone, and uniform scales and mirrors are folded into origins. */
    ikb_rig *rig;
    const char *format;     /* "urdf", "mjcf", "bvh", "gltf", "fbx", "yaml", "dh" or "generated" */
    double metres_per_unit; /* 0 where the file does not say */
    /* The quaternion that turns the file's axes into glTF's, where Y is up and a figure faces +Z. A
     * robot has Z up, and BVH, which does not say, is taken to have Y. */
    double to_y_up[4];
    clip *clips;
    int clip_count;
    struct animation *animation; /* the keys behind `clips`; NULL for a robot */
    bool *implied; /* per joint, or NULL: its link is not in the file (part of a planar joint) */
    const char **faults; /* per joint, or NULL: why no task may use it, or NULL */
    robot_geometry geometry;
    sphere_settings spheres;
    /* What the file itself names for a task, as cuRobo's do. NULL or none otherwise. */
    const char *own_base;
    int *own_tips;
    int own_tip_count;
    arena memory; /* holds what the fields from `implied` on point to */
} asset;

typedef enum bvh_positions { BVH_GUESS, BVH_REPLACE, BVH_ADD } bvh_positions;
#define BVH_POSITIONS_NAMES "guess", "replace", "add"

typedef struct asset_options {
    bvh_positions bvh_positions;
} asset_options;

/* Reads URDF, MJCF, BVH, glTF, GLB or FBX. `options` may be NULL. */
ikb_status asset_read(asset **out, const char *path, const asset_options *options,
                      ikb_error *error);
/* Takes ownership of `rig`, even on failure. Its Z is up. */
ikb_status asset_from_rig(asset **out, ikb_rig *rig, const char *format, double metres_per_unit,
                          ikb_error *error);
void asset_destroy(asset *self);

/* Refuses, by name, a chain that has a faulty joint or is no rigid one (non-uniform scale). */
ikb_status asset_check_chain(const asset *self, int base, int tip, ikb_error *error);

/* The joint that a VRM's own bone map gives for a part such as "leftHand", or -1. */
int asset_find_body_part(const asset *self, const char *part);

/* By name or index. */
ikb_status asset_find_clip(int *clip_index, const asset *self, const char *name, ikb_error *error);
/* The scene-space frame of every link, exactly as the file animates it. Outside a clip, its first
 * or last key holds. Threads may sample one asset together. Out of memory gives NaN. */
void asset_sample_frames(ikb_transform *frames, const asset *self, int clip_index, double seconds);

#endif
