/* A run's timings in Google Benchmark's JSON format, for its compare.py and other tools. */
#ifndef IKBENCH_STORE_BENCHMARK_JSON_H
#define IKBENCH_STORE_BENCHMARK_JSON_H

#include "bench/store/store.h"

/* Writes benchmark.json into the run's folder. An iteration is a solve, and a repetition a round.
 */
ikb_status benchmark_json_write(store *from, ikb_error *error);

#endif
