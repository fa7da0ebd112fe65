#include "scenarios/formats/collections.h"

#include <stdlib.h>

#include "solvers/core/error.h"

void *list_add(list *self, size_t count, size_t item_size) {
    if (!self->items || self->count + count > self->capacity) {
        size_t capacity = self->count + count + self->capacity / 2 + 8;
        void *grown = reallocarray(self->items, capacity, item_size);
        if (!grown) {
            return NULL;
        }
        self->items = grown;
        self->capacity = capacity;
    }
    char *added = (char *)self->items + self->count * item_size;
    self->count += count;
    return memset(added, 0, count * item_size);
}

bool list_append(list *self, const void *items, size_t count, size_t item_size) {
    void *added = list_add(self, count, item_size);
    if (added) {
        memcpy(added, items, count * item_size);
    }
    return added;
}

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

ikb_status forest_order(int *order, int *stray, const int *parents, int count, ikb_error *error) {
    /* Both links count from 1, so that 0 is "none"; entry 0 of `nodes` is the roots' parent. */
    struct {
        int first_child, next_sibling;
        bool listed;
    } *nodes = calloc((size_t)count + 1, sizeof *nodes);
    if (!nodes) {
        return FAIL_MEMORY(error);
    }
    for (int node = count; node > 0; node--) {
        nodes[node].next_sibling = nodes[parents[node - 1] + 1].first_child;
        nodes[parents[node - 1] + 1].first_child = node;
    }
    for (int node = nodes[0].first_child; node > 0;) {
        *order++ = node - 1;
        nodes[node].listed = true;
        int next = nodes[node].first_child;
        for (; next == 0 && node > 0; node = parents[node - 1] + 1) {
            next = nodes[node].next_sibling;
        }
        node = next;
    }
    *stray = -1;
    for (int node = count; node > 0; node--) {
        *stray = nodes[node].listed ? *stray : node - 1;
    }
    /* An unlisted node may only hang from a cycle; this many steps up is certainly on it. */
    for (int step = 0; step < count && *stray >= 0; step++) {
        *stray = parents[*stray];
    }
    free(nodes);
    return IKB_OK;
}

ikb_status rig_depth_first(int *order, const ikb_rig *rig, ikb_error *error) {
    int count = ikb_rig_joint_count(rig);
    int *parents = calloc((size_t)count, sizeof *parents);
    if (!parents) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        parents[i] = ikb_rig_joint(rig, i)->parent;
    }
    int stray;
    ikb_status status = forest_order(order, &stray, parents, count, error);
    free(parents);
    return status;
}
