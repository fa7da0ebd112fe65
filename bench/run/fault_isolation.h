/* Gets a variant's answers to a unit, whatever the solver does on the way. */
#ifndef IKBENCH_RUN_FAULT_ISOLATION_H
#define IKBENCH_RUN_FAULT_ISOLATION_H

#include "bench/run/worker.h"
#include "bench/store/results.h"

typedef struct answer_set {
    double *poses; /* in the order of the problems; NaN for those in `faults` */
    ikb_result *results;
    fault_list faults;
    double lane_utilisation; /* NaN if unknown */
} answer_set;

/* Solves every problem on the worker's board. Free the set even after a failure. */
ikb_status solve_posted(answer_set *set, worker *host, const variant *solver, ikb_error *error);
void answer_set_free(answer_set *set);

#endif
