/* Scores lists of solutions on every core, against a reference that is the same for every solver:
 * what the judge accepts of the generating pose, of auto's list, and of a search with its own seed.
 */
#ifndef IKBENCH_EXECUTE_LIST_JUDGES_H
#define IKBENCH_EXECUTE_LIST_JUDGES_H

#include "bench/execute/judged_answers.h"

typedef struct list_judges list_judges;

/* For a scenario of lists, which must outlive them. Destroy them even after a failure. */
ikb_status list_judges_create(list_judges **out, const scenario *of, ikb_error *error);
void list_judges_destroy(list_judges *self);

/* Fills in the verdicts and trapped joints, which have their room, and the scores. The reference of
 * the last set is kept for the next solver. */
ikb_status list_judges_judge(judged_answers *answers, list_judges *self, const problem_set *set,
                             ikb_error *error);

#endif
