/* The few containers that the readers share. */
#ifndef IKBENCH_FORMATS_COLLECTIONS_H
#define IKBENCH_FORMATS_COLLECTIONS_H

#include <ikbench/ikbench.h>

/* An array that grows. Zero is empty; free() its items. */
typedef struct list {
    void *items;
    size_t count, capacity;
} list;

/* Adds `count` zeroed items and gives the first, or NULL when out of memory. */
void *list_add(list *self, size_t count, size_t item_size);
/* Adds copies of `items`. False when out of memory. */
bool list_append(list *self, const void *items, size_t count, size_t item_size);

/* Names with a number each. Sort them once; then look them up. */
typedef struct named {
    const char *name;
    int index;
} named;

/* Equal names end up side by side, by index. Gives the second of the first equal pair, or NULL. */
const named *names_sort(named *names, size_t count);
/* The first entry with this name, or NULL. */
const named *names_find(const named *names, size_t count, const char *name);

/* Lists the nodes of a forest depth first, siblings by index; a root's parent is -1. Gives in
 * `stray` a node that lies on a cycle, or -1 if there is none and the order is complete. */
ikb_status forest_order(int *order, int *stray, const int *parents, int count, ikb_error *error);
/* The same for a rig, whose own order only puts parents before their children. */
ikb_status rig_depth_first(int *order, const ikb_rig *rig, ikb_error *error);

#endif
