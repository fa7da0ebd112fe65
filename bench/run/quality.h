/* The quality pass: solves, judges and stores each unit that the store still lacks. */
#ifndef IKBENCH_RUN_QUALITY_H
#define IKBENCH_RUN_QUALITY_H

#include "bench/execute/problem_iterator.h"
#include "bench/run/passes.h"
#include "bench/store/catalogue.h"
#include "bench/store/results.h"

/* What the passes over one stored scenario work with. */
typedef struct workbench {
    const run_side *side;
    store *store; /* the side's */
    const scenario *scenario;
    int64_t scenario_id;
    problem_range range; /* this shard's */
    variant_list variants;
    worker host;
} workbench;

/* Whether a variant still needs units and traces of its own. */
bool variant_needs_quality(const variant *each);

/* Marks the clips of `set` that a variant's stored answers spoil. NULL if there are none. */
const bool *spoiled_clips(arena *memory, workbench *bench, const variant *solver,
                          const problem_set *set);

ikb_status quality_pass(workbench *bench, ikb_error *error);

#endif
