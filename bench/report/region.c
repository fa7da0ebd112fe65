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

static _Noreturn void run_out(void) {
    fputs("ikbench: out of memory\n", stderr);
    exit(1);
}

void *region_array(region *memory, size_t count, size_t size) {
    struct region_block *block =
        count < SIZE_MAX / 2 / size ? calloc(1, sizeof *block + count * size) : NULL;
    if (!block) {
        run_out();
    }
    block->older = memory->newest;
    memory->newest = block;
    return block->contents;
}

char *region_format(region *memory, const char *format, ...) {
    va_list values;
    va_start(values, format);
    char *made;
    int length = vasprintf(&made, format, values);
    va_end(values);
    if (length < 0) {
        run_out();
    }
    char *text = memcpy(region_array(memory, (size_t)length + 1, 1), made, (size_t)length);
    free(made);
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
