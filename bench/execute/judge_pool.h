/* A judge on every core. */
#ifndef IKBENCH_EXECUTE_JUDGE_POOL_H
#define IKBENCH_EXECUTE_JUDGE_POOL_H

#include "bench/execute/judged_answers.h"

typedef struct judge_pool judge_pool;

/* The scenario must outlive the pool. */
ikb_status judge_pool_create(judge_pool **out, const scenario *of, ikb_error *error);
void judge_pool_destroy(judge_pool *self);

/* Fills in the judge's half of `answers`. */
ikb_status judge_pool_judge(judged_answers *answers, judge_pool *self, const problem_set *set,
                            judging_depth depth, ikb_error *error);

/* Adds a verdict to judged_answers.trapped, from any thread. */
void count_trapped_joints(int *trapped, const verdict *found);

/* judge_settle_label() for every problem of a set, for those who keep or count labels. */
ikb_status problems_settle_labels(const problem_set *set, const scenario *of, ikb_error *error);

#endif
