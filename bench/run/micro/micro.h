/* Microbenchmarks: where an iteration's time goes on this CPU, against its arithmetic peak. */
#ifndef IKBENCH_MICRO_MICRO_H
#define IKBENCH_MICRO_MICRO_H

#include "bench/run/micro/kernels.h"
#include "bench/store/results.h"

enum { MICRO_ROW_LIMIT = 2 * (IKB_ISA_PORTABLE + 1) * KERNEL_COUNT };

typedef struct micro_results {
    kernel_timing rows[MICRO_ROW_LIMIT];
    int count;
} micro_results;

/* Times every kernel in every variant that runs here, a millisecond or so per round, and keeps
 * each one's best round. */
ikb_status micro_measure(micro_results *out, int rounds, ikb_error *error);

#endif
