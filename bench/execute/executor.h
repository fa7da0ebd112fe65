/* The one way from problems to judged answers: post them, solve them frame by frame, and judge.
 * Commands differ only in where the solver runs: in this process, or in a worker. */
#ifndef IKBENCH_EXECUTE_EXECUTOR_H
#define IKBENCH_EXECUTE_EXECUTOR_H

#include "bench/execute/clip_batch.h"
#include "bench/execute/judge_pool.h"

typedef struct executor executor;

struct executor {
    clip_batch batch;
    /* Answers all that is posted, and adds any faults and the lane utilisation to `answers`. */
    ikb_status (*solve)(judged_answers *answers, executor *self, const variant *solver,
                        ikb_error *error);
    judge_pool *judges; /* made when first needed */
    pool *pool;         /* NULL unless the solver is in this process */
    arena memory;
};

/* For one variant in this process, and up to `capacity` problems at once. The scenario must outlive
 * the executor. Destroy it even after a failure. */
ikb_status executor_create(executor *self, const scenario *of, size_t capacity,
                           const variant *solver, ikb_error *error);
void executor_destroy(executor *self);

ikb_status execute(judged_answers *answers, executor *self, const variant *solver,
                   const problem_set *set, judging_depth depth, ikb_error *error);
/* The last step alone, for a caller that has timed the solving. `set` is the first clips of what
 * was posted; one that was left out has no answers, and so is invalid. */
ikb_status executor_judge(judged_answers *answers, executor *self, const problem_set *set,
                          judging_depth depth, ikb_error *error);

#endif
