/* A PNG that is taken has a size within the limits, and a height for every pixel. */
#include "scenarios/formats/height_map.h"
#include "tests/formats/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    arena memory = {0};
    height_map map;
    ikb_error error = {""};
    if (fuzz_accepted(height_map_read_png(&map, &memory, (const char *)data, size, &error), &error,
                      "")) {
        PROMISE(map.columns >= 2 && map.columns <= HEIGHT_MAP_SIDE_LIMIT);
        PROMISE(map.rows >= 2 && map.rows <= HEIGHT_MAP_SIDE_LIMIT);
        map.samples[map.rows * map.columns - 1] = 0;
    }
    arena_free(memory);
    return 0;
}
