/* The scenario and the variants that a command line names, for commands that solve in this process.
 */
#ifndef IKBENCH_CLI_WORKLOAD_H
#define IKBENCH_CLI_WORKLOAD_H

#include "bench/cli/command.h"
#include "bench/execute/variant.h"

/* Start from {0}, and call workload_free() whatever the result. */
typedef struct workload {
    scenario *from;
    variant_list variants;
} workload;

/* Where the flags are silent: the scenario's solvers, the best instruction set, `precision`, and
 * one thread. */
ikb_status workload_read(workload *self, const arguments *given, const char *precision,
                         ikb_error *error);
/* Exactly one variant, which by default is auto in f64. */
ikb_status workload_read_one(workload *self, const arguments *given, ikb_error *error);
void workload_free(workload *self);

#endif
