/* A new FBX file as it is built. It is binary, in centimetres, with Y up. */
#ifndef IKBENCH_WRITERS_FBX_NEW_H
#define IKBENCH_WRITERS_FBX_NEW_H

#include "scenarios/formats/writers/fbx_clip.h"

#define CENTIMETRES 100.0 /* in a metre */

typedef struct fbx_connection {
    int64_t member, owner;
    const char *property; /* or NULL */
} fbx_connection;

typedef struct fbx_builder {
    fbx_output output;
    arena memory;
    const motion_keys *keys;
    fbx_node *bones; /* per joint */
    int64_t last_id;
    LIST(fbx_connection) connections; /* which are written after the objects */
} fbx_builder;

/* Starts an object with the next id, and gives that. */
static inline int64_t fbx_add_object(fbx_builder *self, const char *record, const char *name,
                                     const char *class_name, const char *subclass) {
    fbx_open_object(&self->output, record, ++self->last_id, name, class_name, subclass);
    return self->last_id;
}

static inline void fbx_add_connection(fbx_builder *self, int64_t member, int64_t owner,
                                      const char *property) {
    (void)TRY_APPEND(&self->memory, self->connections, (fbx_connection){member, owner, property});
}

/* Writes a model at rest in its parent, and gives its id. */
int64_t fbx_add_model(fbx_builder *self, const char *name, const char *subclass,
                      const fbx_node *rest);

/* From fbx_meshes.c: the objects of the figure, and their entries in the Definitions, which it
 * counts and, unless `output` is NULL, writes. The meshes' models are not among those. */
void fbx_add_figure(fbx_builder *self);
int fbx_define_figure(fbx_output *output, const motion_keys *keys);

#endif
