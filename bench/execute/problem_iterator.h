/* Goes through a scenario's problems a unit at a time, so that memory does not grow with them. */
#ifndef IKBENCH_EXECUTE_PROBLEM_ITERATOR_H
#define IKBENCH_EXECUTE_PROBLEM_ITERATOR_H

#include "bench/execute/split.h"

/* The set holds whole clips. */
typedef ikb_status unit_visitor(void *context, const problem_set *set, ikb_error *error);

ikb_status problems_visit(const scenario *of, problem_range range, unit_visitor *visit,
                          void *context, ikb_error *error);

static inline problem_range all_problems(const scenario *of) {
    return (problem_range){0, of->count};
}

/* As problems_generate(), on every core. */
ikb_status unit_generate(problem_set *set, const scenario *of, uint64_t first, size_t count,
                         ikb_error *error);

#endif
