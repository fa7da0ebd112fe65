/* Finds the candidate poses of a frame, and links them into the lattice. */
#ifndef IKBENCH_ALGORITHMS_PATHS_CANDIDATES_H
#define IKBENCH_ALGORITHMS_PATHS_CANDIDATES_H

#include <ikbench/plugin.h>

#include "solvers/algorithms/paths/lattice.h"
#include "solvers/core/random.h"

typedef struct candidate_finder {
    lattice lattice;
    ikb_solver *tracker;  /* one search from each start */
    ikb_solver *steerer;  /* the same within the speed limits, for a redundant arm; or NULL */
    ikb_solver *thorough; /* lists solutions, and finds those that random starts miss */
    bool is_redundant;
    int fresh;
    size_t goal_count, obstacle_count;

    /* A layer's worth of problems for the tracker, all with the frame's targets. */
    double *poses;
    ikb_target *targets;
    struct ikb_shape *obstacles;
    double *durations;
    ikb_result *results;
    way *ways;
    double *copy; /* one pose */

    /* Of the frame in hand. */
    const layer *before;
    layer *found;
    double duration;
    int unbroken; /* those found that are reached with the fewest reconfigurations so far */
    bool adds_turns;
    random_stream stream;
} candidate_finder;

/* Reads the options `candidates`, `fresh` and `iterations`. Destroy it even after a failure. */
ikb_status finder_create(candidate_finder *self, const ikb_task *task, const ikb_options *options,
                         arena *memory, ikb_error *error) PER_VARIANT(finder_create);
void finder_destroy(candidate_finder *self) PER_VARIANT(finder_destroy);

typedef struct frame_request {
    const ikb_batch *batch;
    size_t row;
    double duration;   /* as for lattice_follow() */
    bool only_carries; /* look no further if a candidate of the layer before leads to a solution */
} frame_request;

/* `found` gets at least one candidate. Where the targets cannot be met, those are the poses at
 * which the searches from `before` ended. */
void finder_fill(candidate_finder *self, layer *found, const layer *before, frame_request asked)
    PER_VARIANT(finder_fill);

#endif
