/* A GLB file as it is built: its JSON, and the one buffer that the container holds. */
#ifndef IKBENCH_WRITERS_GLB_H
#define IKBENCH_WRITERS_GLB_H

#include "scenarios/formats/gltf.h"
#include "scenarios/formats/writers/keys.h"

typedef struct glb_file {
    json_t *root;
    LIST(unsigned char) bytes;
    bool failed; /* out of memory, or a name is not UTF-8 */
} glb_file;

/* These two take over `item`. The first makes the array if need be, and gives the item's index. */
int glb_push(glb_file *file, json_t *owner, const char *array, json_t *item);
void glb_set(glb_file *file, json_t *owner, const char *key, json_t *item);
json_t *glb_item(const glb_file *file, const char *array, int index);

/* Pads the buffer to a whole word, and gives its length. */
size_t glb_align(glb_file *file);
void glb_put_bytes(glb_file *file, const void *bytes, size_t length);
void glb_put_floats(glb_file *file, const double *values, int count);
/* Each describes the bytes from `start` on, and gives the index of the description. */
int glb_add_view(glb_file *file, size_t start);
int glb_add_accessor(glb_file *file, size_t start, int component, const char *type, int count);
/* Moves an image's file into the buffer. */
void glb_embed_image(glb_file *file, json_t *image, byte_range bytes, const char *media_type);

void glb_place_node(glb_file *file, json_t *node, placement rest);

/* Adds the clip and writes the file if `status` is IKB_OK, frees it, and gives the final status. */
ikb_status glb_finish(FILE *out, glb_file *file, const motion_keys *keys, ikb_status status,
                      ikb_error *error);

#endif
