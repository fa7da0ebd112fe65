/* A judge on every core. It sits in the parent, out of the solvers' reach. */
#ifndef IKBENCH_EXECUTE_JUDGE_POOL_H
#define IKBENCH_EXECUTE_JUDGE_POOL_H

#include "bench/store/results.h"

typedef struct jury jury;

/* The scenario must outlive the jury. */
ikb_status jury_create(jury **out, const scenario *of, ikb_error *error);
void jury_destroy(jury *self);

/* Judges a unit's answers, and scores them as motion. `results` and `faults` may be NULL. Free
 * `unit` even after a failure. */
ikb_status jury_judge(judged_unit *unit, jury *self, const problem_set *set, const double *answers,
                      const ikb_result *results, const fault_list *faults, ikb_error *error);
/* The errors of the answer to one problem of `set`, without the descent. */
stored_sample jury_measure(jury *self, const problem_set *set, size_t problem,
                           const double *answer);

/* Whether a clip cannot be solved again as part of a batch: it kills the worker, or spoils its own
 * later frames. Such clips are neither timed nor traced, nor part of `answer_hash`. */
bool clip_is_faulty(const stored_verdict *verdicts, size_t frames);

#endif
