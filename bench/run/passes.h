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

/* A build of ikbench whose solvers are measured, and where its results go. */
typedef struct run_side {
    store *store;
    const char *program; /* NULL for this one */
    machine machine;
} run_side;

/* `other` is NULL, or a second build that is timed in the same rounds. */
ikb_status passes_finish(const run_side *ours, const run_side *other, const scenario *of,
                         const run_settings *settings, ikb_error *error);

#endif
