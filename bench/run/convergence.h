/* Convergence curves, from solving the first problems again at growing budgets of iterations. It
 * asks nothing of a solver but that it honours the budget, and so serves black boxes too. */
#ifndef IKBENCH_RUN_CONVERGENCE_H
#define IKBENCH_RUN_CONVERGENCE_H

#include "bench/run/worker.h"
#include "bench/store/results.h"

/* How many of a scenario's first problems tracing needs. */
size_t trace_problem_count(const scenario *of);

/* `set` holds that many. `left_out` marks the faulty clips, and may be NULL. The trace stays empty
 * if the solver crashes. Free it even after a failure. */
ikb_status trace_convergence(trace *out, worker *host, const variant *solver,
                             const problem_set *set, const bool *left_out, ikb_error *error);

#endif
