/* Finishes one stored scenario: quality, then convergence, then timing. Each pass does only what
 * the store lacks, so starting, resuming and adding to a run are all the same. */
#ifndef IKBENCH_RUN_PASSES_H
#define IKBENCH_RUN_PASSES_H

#include "bench/execute/split.h"
#include "bench/run/timing.h"

typedef struct run_settings {
    timing_settings timing; /* with no rounds, only quality is measured */
    double timeout;         /* the seconds on one problem that count as a hang */
    shard part;
} run_settings;

ikb_status passes_finish(store *run, int64_t scenario_id, const scenario *of,
                         const run_settings *settings, ikb_error *error);

#endif
