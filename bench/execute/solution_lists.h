/* The lists of solutions to a scenario's problems, laid out as in ikb_batch. */
#ifndef IKBENCH_EXECUTE_SOLUTION_LISTS_H
#define IKBENCH_EXECUTE_SOLUTION_LISTS_H

#include "bench/execute/split.h"

typedef struct solution_lists {
    double *poses; /* NULL unless the scenario asks for lists */
    int32_t *counts;
} solution_lists;

/* A count that a faulty solver has put out of range is brought back within it. */
static inline const double *solution_list(int *count, solution_lists all, const scenario *of,
                                          size_t row) {
    int stated = all.counts[row];
    *count = stated < 0 ? 0 : stated < of->lists.most ? stated : of->lists.most;
    return all.poses + row * (size_t)of->lists.most * scenario_pose_size(of);
}

#endif
