/* Where a search starts again. A start depends on (seed, problem, search number) alone. */
#ifndef IKBENCH_SEARCH_SEEDS_H
#define IKBENCH_SEARCH_SEEDS_H

#include <ikbench/plugin.h>

#include "solvers/core/arena.h"
#include "solvers/core/search_options.h"

/* Every so many searches, goals that are only being disturbed start again as well, and so do the
 * joints that a failed goal shares with goals that are met. */
enum { WHOLE_TREE_PERIOD = 4 };

typedef struct seeds seeds;

/* Reads SEED_OPTIONS. NULL when memory runs out. */
seeds *seeds_create(const ikb_task *task, const ikb_options *options, arena *memory);
/* Whether search 0 is drawn too, in place of the problem's own start. */
bool seeds_replace_start(const seeds *self);
size_t seeds_table_bytes(const seeds *self);

typedef struct seed_request {
    uint64_t seed, id;
    int search;
    const ikb_target *targets;
    /* Per goal, or NULL for all. Only joints whose goals have all failed are drawn; but a joint
     * that a failed goal shares is drawn too if no other would be, and in every whole-tree search.
     */
    const bool *failed;
} seed_request;

/* Overwrites the values of the joints that may move, and leaves the rest of `pose` alone. */
void seeds_draw(seeds *self, double *pose, const seed_request *request);
/* The same for `count` searches in a row, into as many poses. */
void seeds_draw_several(seeds *self, double *poses, int count, const seed_request *request);
/* Moves `pose` a share of the way to a random one, or to a joint's preferred value. */
void seeds_nudge(seeds *self, double *pose, double share, const seed_request *request);

#endif
