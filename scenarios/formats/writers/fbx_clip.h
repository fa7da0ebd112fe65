/* A clip's share of each section of an FBX file. */
#ifndef IKBENCH_WRITERS_FBX_CLIP_H
#define IKBENCH_WRITERS_FBX_CLIP_H

#include "scenarios/formats/fbx/scene.h"
#include "scenarios/formats/writers/fbx_records.h"
#include "scenarios/formats/writers/keys.h"

typedef struct fbx_clip {
    const motion_keys *keys;
    const fbx_node *nodes; /* as the source's nodes; with no source, as the rig's joints */
    double units;          /* of the file, in one of the keys' */
    double ticks_per_second;
    int64_t first_id; /* its objects are numbered from here on */
} fbx_clip;

enum { FBX_CLIP_CLASS_COUNT = 4 };
extern const char *const fbx_clip_classes[FBX_CLIP_CLASS_COUNT];
/* How many objects of one of those classes it has. */
int fbx_clip_count(const fbx_clip *self, int class_index);

/* The properties of GlobalSettings that give its rate and span. */
void fbx_clip_put_timing(fbx_output *output, const fbx_clip *self);
void fbx_clip_put_objects(fbx_output *output, const fbx_clip *self);
void fbx_clip_put_connections(fbx_output *output, const fbx_clip *self);
/* What Takes starts with. */
void fbx_clip_put_take(fbx_output *output, const fbx_clip *self);
/* The property of a Document that chooses it. */
void fbx_clip_put_choice(fbx_output *output, const fbx_clip *self);

#endif
