#include "base/list.h"

#include <limits.h>

static void *grown(arena *memory, void *items, size_t count, size_t capacity, size_t item_size) {
    if (!memory) {
        return reallocarray(items, capacity, item_size);
    }
    void *larger = memory_take(memory, capacity, item_size);
    return larger && items ? memcpy(larger, items, count * item_size) : larger;
}

void *list_reserve(arena *memory, void *items_field, int count, int *capacity, size_t more,
                   size_t item_size) {
    if (more > (size_t)(INT_MAX - count)) {
        if (memory) {
            memory->failed = true;
        }
        return NULL;
    }
    char *items;
    memcpy(&items, items_field, sizeof items);
    size_t needed = (size_t)count + more;
    if (!items || needed > (size_t)*capacity) {
        size_t room = least_of(needed + (size_t)count / 2 + 3, INT_MAX);
        items = grown(memory, items, (size_t)count, room, item_size);
        if (!items) {
            return NULL;
        }
        memcpy(items_field, &items, sizeof items);
        *capacity = (int)room;
    }
    return items + (size_t)count * item_size;
}

void *list_extend(arena *memory, void *items_field, int *count, int *capacity, size_t more,
                  size_t item_size) {
    void *added = list_reserve(memory, items_field, *count, capacity, more, item_size);
    if (!added) {
        return NULL;
    }
    *count += (int)more;
    return memset(added, 0, more * item_size);
}

bool list_append_all(arena *memory, void *items_field, int *count, int *capacity, const void *from,
                     size_t more, size_t item_size) {
    void *added = list_reserve(memory, items_field, *count, capacity, more, item_size);
    if (added) {
        memcpy(added, from, more * item_size);
        *count += (int)more;
    }
    return added;
}
