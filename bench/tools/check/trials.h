/* The problems that `check` puts to a solver. */
#ifndef IKBENCH_CHECK_TRIALS_H
#define IKBENCH_CHECK_TRIALS_H

#include "base/memory.h"
#include "scenarios/loader/problems.h"

/* Over two of the widest vectors, and a multiple of none. */
enum { TRIAL_PROBLEMS = 35 };

typedef struct trial {
    const char *name;
    const char *degeneracy; /* the case that it is a form of; NULL for ordinary problems */
    bool reachable;         /* of a degenerate case */
    scenario posed;         /* the task alone, as separate problems */
    problem_set set;
} trial;

enum { TRIAL_LIMIT = 64 };

/* Start from {0}, and free it even after a failure. */
typedef struct trial_list {
    trial items[TRIAL_LIMIT];
    int count;
    scenario_list scenarios;
    arena memory;
} trial_list;

/* The first problems of the scenarios in `sources`, or else of a range of built-in ones; then the
 * degenerate cases, each on ball joints and on hinges. */
ikb_status trials_create(trial_list *list, text_list sources, ikb_error *error);
void trials_free(trial_list *list);

#endif
