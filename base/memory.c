#include "base/memory.h"

void *memory_take(arena *memory, size_t count, size_t size) {
    if (!memory) {
        return calloc(most_of(count, 1), size);
    }
    if (count > SIZE_MAX / 2 / size) {
        memory->failed = true;
        return NULL;
    }
    return arena_take(memory, count * size);
}
