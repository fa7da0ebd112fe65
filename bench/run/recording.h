/* A scenario that follows a recording cuts it into windows, each with a fresh start, and so hides
 * what builds up over time. This pass solves the recording from end to end for its motion figures.
 */
#ifndef IKBENCH_RUN_RECORDING_H
#define IKBENCH_RUN_RECORDING_H

#include "bench/run/quality.h"

/* Does nothing for any other scenario, or in any shard but the first. */
ikb_status recording_pass(workbench *bench, ikb_error *error);

#endif
