/* A scene's nodes and their keys. The BVH, glTF and FBX readers fill one; skeleton.c makes the rig
 * from it, and playback.c plays it. */
#ifndef IKBENCH_FORMATS_ANIMATION_H
#define IKBENCH_FORMATS_ANIMATION_H

#include "base/text.h"
#include "scenarios/formats/affine.h"
#include "scenarios/formats/asset.h"

/* In the order in which nodes of one name have a claim to it. */
typedef enum node_role {
    NODE_BONE,  /* the file says so */
    NODE_FRAME, /* taken for a bone, in a file that does not say */
    NODE_PART,  /* the same, but it carries a mesh */
    NODE_OTHER  /* in the rig only where it joins bones or hangs from one */
} node_role;

typedef struct scene_node {
    char *name; /* may be NULL */
    int parent; /* any other node, or -1 */
    node_role role;
    bool rigid;     /* the file gives it no freedom */
    long line;      /* in the file, or 0 */
    placement rest; /* what a clip leaves alone */
    bool has_matrix;
    affine matrix;         /* `rest` with any shear, for a node that no track moves */
    const char *body_part; /* what a VRM's bone map calls it, or NULL */
    bool has_mesh;
    int64_t mesh_id;       /* in FBX, of its geometry, */
    placement mesh_offset; /* which lies here in the node */
} scene_node;

/* Where FBX has a skinned mesh's node in the frame of one of its bones. */
typedef struct skin_binding {
    int64_t mesh_id;
    int bone;
    affine place;
} skin_binding;

typedef enum track_target { TRACK_TRANSLATION, TRACK_ROTATION, TRACK_SCALE } track_target;
typedef enum interpolation { KEYS_LINEAR, KEYS_STEP, KEYS_CUBIC } interpolation;

typedef struct track {
    int node;
    track_target target;
    interpolation interpolation;
    size_t key_count;
    /* Offsets into `numbers`, which tracks may share. Times do not decrease. A cubic key is an
     * in-tangent, a value and an out-tangent. */
    size_t times, values;
} track;

/* Writes the scene-space transform of every node. False when out of memory. */
typedef bool scene_player(affine *world, const struct animation *self, int clip_index,
                          double seconds);

/* The reverse: writes what to key each joint's node with, so that its link has the frame in `links`
 * and the scale that it has at that instant. Other nodes are at rest. False when out of memory. */
typedef bool scene_fitter(placement *values, const struct animation *self, const frame *links,
                          int clip_index, double seconds);

typedef struct animation {
    arena memory; /* holds all but the numbers, which are many and so grow on the heap */
    char *path;
    LIST(scene_node) nodes;
    bool has_unique_bones; /* the format knows a bone by its name alone */
    bool is_text_fbx;
    LIST(skin_binding) bindings;
    LIST(track) tracks;
    number_list numbers;
    LIST(clip) clips;
    LIST(int) clip_ends; /* one past each clip's last track */
    /* For a format that placements and tracks cannot express, and which then sets no tracks. */
    scene_player *player;
    scene_fitter *fitter;
    const void *player_data;

    /* From skeleton_build. */
    int joint_count;
    int *order;       /* the nodes, parents first */
    int *joint_nodes; /* per joint of the rig */
    int *distorters;  /* per joint: the node whose non-uniform scale bends its motion, or -1 */
} animation;

static inline scene_node *animation_node(const animation *self, int index) {
    return self->nodes.items + index;
}

static inline double *animation_numbers(const animation *self, size_t offset) {
    return self->numbers.items + offset;
}

static inline size_t track_value_size(track_target target) {
    return target == TRACK_ROTATION ? 4 : 3;
}

/* Gives the asset an empty animation, which it then owns. */
ikb_status animation_create(asset *owner, const char *path, ikb_error *error);
void animation_destroy(animation *self);

/* Appends a node at the origin. `name` need not end at `length`. The node stays where it is until
 * the next is added. */
ikb_status animation_add_node(scene_node **added, animation *self, const char *name, size_t length,
                              ikb_error *error);
void scene_node_set_matrix(scene_node *node, affine matrix);
/* Makes room for keys, which may move the earlier ones. */
ikb_status animation_add_numbers(size_t *offset, animation *self, size_t count, ikb_error *error);
ikb_status animation_add_track(animation *self, track added, ikb_error *error);
/* Works out its frame count. Its name must be in the animation's memory. */
ikb_status animation_add_clip(animation *self, clip added, ikb_error *error);
/* The spacing of evenly spaced keys. For others, their closest, within the usual frame rates. */
double fit_frame_time(const double *times, size_t count);
/* Makes a clip of the tracks added since the last. A `frame_time` of 0 is fitted to the keys. */
ikb_status animation_end_clip(animation *self, const char *name, double frame_time,
                              ikb_error *error);

typedef struct key_span {
    size_t key;    /* the last one that has been reached, or the first */
    double share;  /* of the way to the next */
    double length; /* seconds to the next */
} key_span;

key_span find_key_span(const double *times, size_t count, double seconds);

/* The scene-space transform of every node, to free(); at rest if `clip_index` is -1. Gives NULL
 * when out of memory. */
affine *animation_sample(const animation *self, int clip_index, double seconds);

scene_fitter animation_fit;

/* Chooses the nodes of the rig, names them, and fills the asset's rig and clips. */
ikb_status skeleton_build(asset *self, ikb_error *error);

#endif
