/* Finds the fastest way to run a scenario on this CPU at a solve rate. */
#ifndef IKBENCH_TUNE_HARDWARE_H
#define IKBENCH_TUNE_HARDWARE_H

#include "bench/store/store.h"
#include "bench/tools/tune/testbed.h"
#include "bench/tools/tune/tune.h"

ikb_status search_hardware(testbed *bed, const tune_request *request, ikb_error *error);
/* Fills `throughput_points`, inside the caller's transaction. */
void record_curves(store *into, int64_t machine_id, const tuning *tuned);

#endif
