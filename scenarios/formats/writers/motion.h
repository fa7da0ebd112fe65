/* Saves motion as BVH, GLB or FBX: in a file of its own, or added to the one that it came from. */
#ifndef IKBENCH_WRITERS_MOTION_H
#define IKBENCH_WRITERS_MOTION_H

#include "scenarios/formats/asset.h"
#include "scenarios/formats/figure.h"

typedef struct motion {
    const char *name;
    const ikb_rig *rig;
    const frame *links; /* frame by frame, in the world; a bone may have any length in each */
    int frame_count;
    double frame_time;
} motion;

typedef enum motion_format { FORMAT_BVH, FORMAT_GLB, FORMAT_FBX } motion_format;

/* The one that a path's ending names. */
ikb_status motion_find_format(motion_format *format, const char *path, ikb_error *error);

/* Writes a new file. GLB and FBX expect metres with Y up, and can hold the meshes of a `figure`,
 * which may be NULL. */
ikb_status motion_write(const char *path, const motion *moves, const figure *meshes,
                        ikb_error *error);

typedef struct motion_source {
    const asset *file;   /* glTF, GLB or FBX, whose rig has the motion's joints */
    int clip_index;      /* the clip that gives the bones their scales; -1 for those at rest */
    const double *times; /* in that clip, of each frame */
} motion_source;

/* Writes the source's file again, with the motion as its first clip. glTF becomes GLB. */
ikb_status motion_add(const char *path, const motion *moves, motion_source from, ikb_error *error);

#endif
