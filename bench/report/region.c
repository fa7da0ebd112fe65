#include "bench/report/region.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct region_block {
    struct region_block *older;
    max_align_t contents[];
};

void region_free(region *memory) {
    while (memory->newest) {
        struct region_block *block = memory->newest;
        memory->newest = block->older;
        free(block);
    }
}

void *region_array(region *memory, size_t count, size_t size) {
    struct region_block *block =
        count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        fputs("ikbench: out of memory\n", stderr);
        exit(1);
    }
    block->older = memory->newest;
    memory->newest = block;
    return block->contents;
}

char *region_format(region *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, values) + 1;
    va_end(values);
    char *text = region_array(memory, size, 1);
    va_start(values, format);
    vsnprintf(text, size, format, values);
    va_end(values);
    return text;
}

/* A list is full when its count is 0 or a power of two, so it needs no field for its capacity. */
void *region_grow(region *memory, void *items, int count, size_t size) {
    if (count == 0) {
        return region_array(memory, 1, size);
    }
    if (count & (count - 1)) {
        return items;
    }
    return memcpy(region_array(memory, 2 * (size_t)count, size), items, (size_t)count * size);
}
