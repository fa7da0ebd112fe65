#include "scenarios/formats/name_index.h"

#include <stdlib.h>
#include <string.h>

static int compare_named(const void *a, const void *b) {
    const named *first = a;
    const named *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : first->index - second->index;
}

const named *names_sort(named *names, size_t count) {
    if (count > 1) {
        qsort(names, count, sizeof *names, compare_named);
    }
    for (size_t i = 1; i < count; i++) {
        if (strcmp(names[i - 1].name, names[i].name) == 0) {
            return &names[i];
        }
    }
    return NULL;
}

const named *names_find(const named *names, size_t count, const char *name) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(names[middle].name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && strcmp(names[low].name, name) == 0 ? &names[low] : NULL;
}
