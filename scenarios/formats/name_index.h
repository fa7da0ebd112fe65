/* Names with a number each. Sort them once; then look them up. */
#ifndef IKBENCH_FORMATS_NAME_INDEX_H
#define IKBENCH_FORMATS_NAME_INDEX_H

#include <stddef.h>

typedef struct named {
    const char *name;
    int index;
} named;

/* Equal names end up side by side, by index. Gives the second of the first equal pair, or NULL. */
const named *names_sort(named *names, size_t count);
/* The first entry with this name, or NULL. */
const named *names_find(const named *names, size_t count, const char *name);

#endif
