/* Judges lists of solutions. A right entry stands for the exact solution that the judge's descent
 * reaches from it, so whether two entries are one does not depend on the tolerances. */
#ifndef IKBENCH_JUDGE_LISTS_H
#define IKBENCH_JUDGE_LISTS_H

#include "bench/judge/judge.h"
#include "bench/judge/list_score.h"

typedef struct list_judge list_judge; /* holds a workspace: one per thread */

/* The distinct solutions that a problem is known to have, up to one more than a list may hold. */
typedef struct list_reference {
    double *points;    /* in the judge's own coordinates */
    bool *is_isolated; /* each is the only solution around, and not one of endlessly many */
    int count;
    bool has_generating; /* the first is the pose that the target was made from */
} list_reference;

/* For lists of up to `most` entries. The task must outlive the judge. */
ikb_status list_judge_create(list_judge **out, const ikb_task *task, int most, ikb_error *error);
void list_judge_destroy(list_judge *self);

/* An empty one. The arena notes any want of memory. */
list_reference list_reference_create(const list_judge *self, arena *memory);
/* Adds those of the poses that it accepts and does not yet have. */
void list_reference_add(list_reference *known, list_judge *self, const problem_view *problem,
                        const double *poses, int count);

/* The verdict is that on the first wrong entry. Failing that it has the worst errors, and is
 * `incomplete` if a solution is lacking. */
list_score list_judge_score(verdict *given, list_judge *self, const problem_view *problem,
                            const list_reference *known, const double *poses, int count);

/* Whether a pose that solves the problem is the only one around. */
bool solution_is_isolated(list_judge *self, const problem_view *problem, const double *pose);

#endif
