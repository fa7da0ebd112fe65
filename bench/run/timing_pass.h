/* The timing pass: times the variants that are not done, and stores their rounds. */
#ifndef IKBENCH_RUN_TIMING_PASS_H
#define IKBENCH_RUN_TIMING_PASS_H

#include "bench/run/quality.h"

/* Times the first unit of the shard, for one build or for two. Leaves a transaction open in each
 * one's store. */
ikb_status timing_pass(workbench *benches, int bench_count, timing_settings settings,
                       ikb_error *error);

#endif
