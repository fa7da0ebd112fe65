#include "scenarios/formats/height_map.h"

#include <math.h>
#include <stdlib.h>

#include "base/files.h"
#include "scenarios/formats/readers.h"

static bool is_raw(const char *path) {
    return path_ends_with(path, ".r16") || path_ends_with(path, ".raw");
}

static bool is_other_image(const char *path) {
    static const char *const endings[] = {".jpg", ".jpeg", ".tif", ".tiff", ".exr",
                                          ".bmp", ".tga",  ".pgm", ".webp"};
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        found |= path_ends_with(path, endings[i]);
    }
    return found;
}

bool path_is_height_map(const char *path) {
    return path_ends_with(path, ".png") || is_raw(path) || is_other_image(path);
}

ikb_status height_map_reserve(height_map *map, arena *memory, size_t columns, size_t rows,
                              ikb_error *error) {
    if (least_of(columns, rows) < 2 || most_of(columns, rows) > HEIGHT_MAP_SIDE_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT,
                    "it has %zu by %zu heights, and a height map may have 2 to %d each way",
                    columns, rows, HEIGHT_MAP_SIDE_LIMIT);
    }
    *map = (height_map){(int)columns, (int)rows, TRY_NEW(memory, uint16_t, (columns * rows))};
    return map->samples ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status read_raw(height_map *map, arena *memory, const char *bytes, size_t length,
                           ikb_error *error) {
    size_t side = (size_t)lround(sqrt((double)length / 2));
    if (2 * side * side != length) {
        return FAIL(error, IKB_BAD_INPUT,
                    "its %zu bytes are no square of 16-bit heights; save any other as a PNG",
                    length);
    }
    TRY(height_map_reserve(map, memory, side, side, error));
    const unsigned char *next = (const unsigned char *)bytes;
    for (size_t i = 0; i < side * side; i++, next += 2) {
        map->samples[i] = (uint16_t)(next[0] | next[1] << 8);
    }
    return IKB_OK;
}

ikb_status height_map_read(height_map *map, arena *memory, const char *path, ikb_error *error) {
    if (is_other_image(path)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s: a height map is a PNG or raw heights (.r16, .raw); save this one as a "
                    "16-bit grey PNG",
                    path);
    }
    char *bytes = NULL;
    size_t length = 0;
    TRY(bytes_read_file(&bytes, &length, path, error));
    ikb_status status =
        (is_raw(path) ? read_raw : height_map_read_png)(map, memory, bytes, length, error);
    free(bytes);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", path);
    }
    return status;
}
