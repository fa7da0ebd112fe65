/* Gets a variant's answers from a worker, whatever the solver does on the way. */
#ifndef IKBENCH_RUN_FAULT_ISOLATION_H
#define IKBENCH_RUN_FAULT_ISOLATION_H

#include "bench/execute/executor.h"

/* The `solve` of a worker's executor. */
ikb_status solve_in_worker(judged_answers *answers, executor *of_worker, const variant *solver,
                           ikb_error *error);

#endif
