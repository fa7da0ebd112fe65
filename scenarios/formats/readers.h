/* One reader for each format. Each fills a zeroed asset, which its caller destroys on failure,
 * and may write over the text that it is given. */
#ifndef IKBENCH_FORMATS_READERS_H
#define IKBENCH_FORMATS_READERS_H

#include "scenarios/formats/asset.h"

typedef struct source {
    const char *path;
    char *bytes; /* with a NUL after the last */
    size_t length;
    asset_options options;
} source;

ikb_status urdf_read(asset *self, source *file, ikb_error *error);

#endif
