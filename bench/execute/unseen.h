/* A timing repeats one batch, so it counts only for a solver that is as fast on problems that it
 * has not seen. This tells whether one is. */
#ifndef IKBENCH_EXECUTE_UNSEEN_H
#define IKBENCH_EXECUTE_UNSEEN_H

#include "scenarios/loader/problems.h"

/* Solves all of `set` once, and gives the processor time that it took, or NaN if it failed. On a
 * busy machine the scheduler can fall into step with the passes, so the wall clock will not do. */
typedef ikb_status pass_timer(double *ns, void *context, const problem_set *set, ikb_error *error);

/* Times the solver twice on each of a few new sets, which are like the first problems of `like`.
 * If the second time is always far shorter, `why` says so in words that follow "it". Otherwise
 * its message is empty. */
ikb_status find_remembered_answers(ikb_error *why, const scenario *of, const problem_set *like,
                                   pass_timer *time_pass, void *context, ikb_error *error);
/* The part of `like` that it makes those problems from. */
problem_set unseen_sample(const problem_set *like, const scenario *of);

#endif
