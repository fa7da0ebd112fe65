/* Answers that were found elsewhere, as a variant of a run. */
#ifndef IKBENCH_RUN_EXTERNAL_H
#define IKBENCH_RUN_EXTERNAL_H

#include "bench/execute/solution_lists.h"

typedef struct external_answers {
    const char *solver;        /* its name in the report */
    const double *answers;     /* a pose of ikb_task_rig() for each of the scenario's problems */
    const ikb_result *results; /* one each, or NULL; a negative `solved` makes no claim */
    double ns_per_solve;       /* as its user measured it, or 0 */
    text_list command;         /* for the record: the words after "ikbench" */
    solution_lists lists;      /* where the scenario asks for them */
    bool replaces;             /* any outside answers that the scenario has under that name */
} external_answers;

/* Judges the answers, stores them in the run in `folder`, which is made if there is none, and
 * rewrites its report. Refuses a name that is taken, unless by answers that it replaces. */
ikb_status external_add(const char *folder, const scenario *of, const external_answers *given,
                        ikb_error *error);

#endif
