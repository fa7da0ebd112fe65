/* One reader for each format. Each fills a zeroed asset, which its caller destroys on failure,
 * and may write over the text that it is given. */
#ifndef IKBENCH_FORMATS_READERS_H
#define IKBENCH_FORMATS_READERS_H

#include "scenarios/formats/asset.h"

#define GLB_OPENING "glTF"
#define FBX_BINARY_OPENING "Kaydara FBX Binary"

typedef struct source {
    const char *path;
    char *bytes; /* with a NUL after the last */
    size_t length;
    asset_options options;
} source;

/* Fills in the bytes, to free(): a binary file's as they are, and any other's as decoded text. */
ikb_status source_load(source *file, ikb_error *error);

ikb_status urdf_read(asset *self, source *file, ikb_error *error);
ikb_status mjcf_read(asset *self, source *file, ikb_error *error);
ikb_status bvh_read(asset *self, source *file, ikb_error *error);
ikb_status gltf_read(asset *self, source *file, ikb_error *error);
ikb_status fbx_read(asset *self, source *file, ikb_error *error);

/* In either letter case. */
bool path_ends_with(const char *path, const char *ending);

#endif
