/* Microbenchmarks: where an iteration's time goes on this CPU, against its arithmetic peak. */
#ifndef IKBENCH_MICRO_MICRO_H
#define IKBENCH_MICRO_MICRO_H

#include "bench/store/store.h"
#include "bench/tools/micro/kernels.h"

typedef struct micro_row {
    const char *name;
    ikb_isa isa;
    ikb_precision precision;
    double ns, flops; /* per problem */
    double peak_flops_per_ns;
} micro_row;

enum { MICRO_ROW_LIMIT = 2 * (IKB_ISA_PORTABLE + 1) * KERNEL_COUNT };

typedef struct micro_results {
    micro_row rows[MICRO_ROW_LIMIT];
    int count;
} micro_results;

/* Times every kernel in every variant that runs here, a millisecond or so per round, and keeps
 * each one's best round. */
ikb_status micro_measure(micro_results *out, int rounds, ikb_error *error);
/* Replaces the machine's rows of the `kernels` table. */
void micro_record(store *into, int64_t machine_id, const micro_results *results);

#endif
