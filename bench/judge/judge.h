/* The judge sees only joint values, and shares no arithmetic with the solvers. */
#ifndef IKBENCH_JUDGE_JUDGE_H
#define IKBENCH_JUDGE_JUDGE_H

#include "bench/judge/outcome.h"
#include "scenarios/loader/problems.h"

typedef struct judge judge; /* holds a workspace: one per thread */

typedef struct measurement {
    double position_error, rotation_error; /* the worst over the goals; NaN if not finite */
    bool valid;                            /* finite and within limits */
    bool solved;
} measurement;

enum { TRAPPED_JOINT_LIMIT = 8 };

typedef struct verdict {
    outcome outcome;
    double position_error, rotation_error;
    double excess_error; /* unreachable: the position error beyond the least possible */
    int trapped_count;   /* limit-trapped: the joints of ikb_task_rig() that push on a limit */
    int trapped[TRAPPED_JOINT_LIMIT];
} verdict;

ikb_status judge_create(judge **out, const ikb_task *task, ikb_error *error);
void judge_destroy(judge *self);

/* Errors and validity alone. Cheap. */
measurement judge_measure(judge *self, const ikb_target *targets, const double *answer);
/* The outcome, by descending from the answer where it is valid but unsolved. */
verdict judge_answer(judge *self, const ikb_target *targets, const target_label *label,
                     const double *answer);

#endif
