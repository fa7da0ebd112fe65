/* A method's `solve_all`, from its `solve_lists`. */
#ifndef IKBENCH_CORE_LIST_ONE_H
#define IKBENCH_CORE_LIST_ONE_H

#include <ikbench/plugin.h>

/* Gives -1 where `solve_lists` declines. */
static inline int list_one(bool (*solve_lists)(void *state, const ikb_batch *batch), void *state,
                           const ikb_problem *problem, double *answers, int capacity) {
    int32_t count = 0;
    ikb_batch one = ikb_default_batch();
    one.count = 1;
    one.starts = problem->start;
    one.targets = problem->targets;
    one.obstacles = problem->obstacles;
    one.seed = problem->seed;
    one.first_id = problem->id;
    one.solutions = answers;
    one.solution_counts = &count;
    one.most_solutions = (size_t)capacity;
    return solve_lists(state, &one) ? count : -1;
}

#endif
