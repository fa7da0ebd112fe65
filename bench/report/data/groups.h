/* Results by the groups that a scenario's problems fall into, such as MotionBenchMaker's scenes. */
#ifndef IKBENCH_REPORT_GROUPS_H
#define IKBENCH_REPORT_GROUPS_H

#include "bench/report/data/results.h"

typedef struct group_result {
    double problems, colliding, iterations; /* the last is the mean over solved problems */
    estimate solved;
} group_result;

/* One for each of the scenario's `groups.names`. */
const group_result *results_by_group(const variant_result *result);

#endif
