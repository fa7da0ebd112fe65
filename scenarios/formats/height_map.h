/* Height maps: grey PNG images, and the raw squares of 16-bit heights that engines export. */
#ifndef IKBENCH_FORMATS_HEIGHT_MAP_H
#define IKBENCH_FORMATS_HEIGHT_MAP_H

#include "base/memory.h"

enum { HEIGHT_MAP_SIDE_LIMIT = 8193, HEIGHT_MAP_WHITE = 65535 };

typedef struct height_map {
    int columns, rows;
    uint16_t *samples; /* row after row, from the top of the image */
} height_map;

/* Whether the file's name is that of an image or of raw heights, and so not that of a mesh. */
bool path_is_height_map(const char *path);
ikb_status height_map_read(height_map *map, arena *memory, const char *path, ikb_error *error);

/* For the readers: checks the size, and allocates the samples. */
ikb_status height_map_reserve(height_map *map, arena *memory, size_t columns, size_t rows,
                              ikb_error *error);
ikb_status height_map_read_png(height_map *map, arena *memory, const char *bytes, size_t length,
                               ikb_error *error);

#endif
