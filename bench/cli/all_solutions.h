/* `solve --all`: a list of solutions for each problem, from the start that its answer had. */
#ifndef IKBENCH_CLI_ALL_SOLUTIONS_H
#define IKBENCH_CLI_ALL_SOLUTIONS_H

#include "bench/cli/command.h"
#include "bench/execute/executor.h"
#include "bench/execute/list_batch.h"

/* Start from {0}. */
typedef struct all_solutions {
    bool is_asked;
    variant solver; /* with a `most` of 0 until the task has shown how many suit it */
    list_batch batch;
    double *starts; /* of the batch's problems */
} all_solutions;

/* A scenario that has `lists` implies --all. They are taken out of it, so that it can be solved as
 * any other too. */
ikb_status all_solutions_read(all_solutions *self, scenario *from, const variant *solver,
                              const arguments *given, ikb_error *error);
/* Makes the solver, once the first problems have their single answers. */
ikb_status all_solutions_prepare(all_solutions *self, const scenario *from, const problem_set *set,
                                 const judged_answers *answers, ikb_error *error);
/* Ask for every row of the set that `solved` holds, in turn. */
const double *all_solutions_of(int *count, all_solutions *self, const clip_batch *solved,
                               const problem_set *set, size_t row);
void all_solutions_free(all_solutions *self);

#endif
