#include "scenarios/formats/forest.h"

#include <stdlib.h>

#include "solvers/core/error.h"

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
