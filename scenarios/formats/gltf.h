/* What gltf.c, which reads a document's nodes and clips, needs of gltf_data.c: its numbers. */
#ifndef IKBENCH_FORMATS_GLTF_H
#define IKBENCH_FORMATS_GLTF_H

#include <jansson.h>

#include "scenarios/formats/animation.h"
#include "scenarios/formats/notices.h"
#include "scenarios/formats/readers.h"

enum {
    GLB_JSON_CHUNK = 0x4E4F534A,
    GLB_BINARY_CHUNK = 0x004E4942,
    GLB_HEADER_SIZE = 12,
    GLB_CHUNK_HEADER_SIZE = 8,
    GLTF_FLOAT = 5126
};

typedef struct byte_range {
    const unsigned char *bytes;
    size_t length;
} byte_range;

/* An accessor's values, as doubles among the animation's numbers. */
typedef struct gltf_values {
    size_t offset, count;
    size_t width; /* numbers in each value; 0 until it has been read */
    bool ascends;
} gltf_values;

typedef struct gltf_document {
    json_t *root;
    byte_range binary_chunk; /* of a GLB file */
    size_t bytes_read;       /* from all files */
    animation *scene;
    struct gltf_buffer *buffers; /* read when first needed, as are accessors */
    gltf_values *accessors;
    notice_list notices;
    ikb_error *error;
} gltf_document;

extern const char *const gltf_track_paths[3]; /* by track_target */

/* Fills `root` and `binary_chunk` from a glTF or GLB file. */
ikb_status gltf_open(gltf_document *document, const source *file);
/* From gltf_json.c: fills `root`, and checks the version and the extensions that it needs. */
ikb_status gltf_parse(gltf_document *document, byte_range text);

/* An unsigned integer of up to four bytes, least significant first. */
uint32_t little_endian(const unsigned char *bytes, size_t size);

bool gltf_is_index(const json_t *reference, const json_t *array);
/* Checks that `reference`, which a message calls `what`, is an index into a top-level array. */
ikb_status gltf_index(int *index, const gltf_document *document, const json_t *reference,
                      const char *what, const char *array);
json_t *gltf_item(const gltf_document *document, const char *array, int index);
/* Passes on `status`; a failure's message gains "ARRAY[INDEX]: ". */
ikb_status gltf_within(ikb_status status, const gltf_document *document, const char *array,
                       size_t index);

ikb_status gltf_read_accessor(gltf_values *values, gltf_document *document, const json_t *reference,
                              const char *what, size_t width);
ikb_status gltf_read_buffer(byte_range *bytes, gltf_document *document, int index);
/* Whether a buffer has no data, and only stands for what its compressed views expand to. */
bool gltf_is_placeholder(const gltf_document *document, int index);
/* The extension that compresses a view, or NULL. */
json_t *gltf_compression(const json_t *item);
bool gltf_is_data_uri(const char *uri);
/* Reads the file that a URI names, to free(). */
ikb_status gltf_read_beside(char **bytes, size_t *length, gltf_document *document, const char *uri);
void gltf_data_free(gltf_document *document);

/* Notes the body part of each node that a VRM extension maps. */
ikb_status vrm_read_bones(gltf_document *document);

#endif
