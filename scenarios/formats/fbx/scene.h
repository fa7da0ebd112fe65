/* What is kept of an FBX file to play it: read.c and stacks.c fill it, and play.c evaluates it. */
#ifndef IKBENCH_FORMATS_FBX_SCENE_H
#define IKBENCH_FORMATS_FBX_SCENE_H

#include "scenarios/formats/animation.h"
#include "scenarios/formats/fbx/curve.h"
#include "scenarios/formats/fbx/euler.h"

/* The properties that make a node's transform. Rotations are Euler angles in degrees. */
typedef enum fbx_part {
    PART_TRANSLATION,
    PART_ROTATION,
    PART_SCALING,
    PART_PRE_ROTATION,
    PART_POST_ROTATION,
    PART_ROTATION_OFFSET,
    PART_ROTATION_PIVOT,
    PART_SCALING_OFFSET,
    PART_SCALING_PIVOT,
    PART_COUNT
} fbx_part;

extern const char *const fbx_part_names[PART_COUNT];

/* The file's InheritType: how a parent's scale reaches a node. */
typedef enum fbx_inheritance {
    INHERIT_ALONG_OWN_AXES, /* RrSs */
    INHERIT_AS_MATRIX,      /* RSrs */
    INHERIT_POSITION_ONLY   /* Rrs, which is Maya's segment scale compensation */
} fbx_inheritance;

typedef struct fbx_node {
    double parts[PART_COUNT][3];
    const char *order;    /* the axes of its rotation, first applied first, as "XYZ" */
    bool rotation_active; /* or else the order is XYZ, with no pre- or post-rotation */
    fbx_inheritance inheritance;
    int64_t id; /* of its model */
} fbx_node;

/* One number: a curve, or else a constant. */
typedef struct fbx_signal {
    const fbx_curve *curve;
    double constant; /* NaN if the file gives none */
} fbx_signal;

typedef struct fbx_channel {
    int node;
    fbx_part part;
    fbx_signal axes[3];
} fbx_channel;

/* The file's BlendMode. */
typedef enum fbx_blend { BLEND_ADD, BLEND_REPLACE, BLEND_MIX } fbx_blend;

typedef struct fbx_layer {
    fbx_blend blend;
    fbx_signal weight;                        /* percent */
    bool composes_rotation, multiplies_scale; /* or else they blend number by number */
    LIST(fbx_channel) channels;
} fbx_layer;

typedef struct fbx_stack {
    double start;           /* the file's time at the clip's 0 */
    LIST(fbx_layer) layers; /* those that play, from the bottom */
} fbx_stack;

typedef struct fbx_scene {
    LIST(fbx_node) nodes;   /* as the animation's, where parents come first */
    LIST(fbx_stack) stacks; /* as its clips */
    double ticks_per_second;
    size_t file_length;
} fbx_scene;

enum { FBX_CUSTOM_TIME_MODE = 14, FBX_TIME_MODE_COUNT = 19 };
extern const double fbx_frame_rates[FBX_TIME_MODE_COUNT]; /* by the file's TimeMode; or 0 */

/* From skins.c. The second needs the models to have their nodes. */
ikb_status fbx_read_mesh_place(scene_node *node, const fbx_document *document,
                               const fbx_object *model);
ikb_status fbx_read_bindings(animation *owner, fbx_document *document);

/* Makes a clip of each animation stack that animates a node or a shape. */
ikb_status fbx_read_stacks(fbx_scene *scene, animation *owner, fbx_document *document);

scene_player fbx_play;
/* Its values, like a node's `rest`, are the three Lcl properties. */
scene_fitter fbx_fit;

#endif
