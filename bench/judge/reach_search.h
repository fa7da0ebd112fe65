/* Looks for a pose that the judge accepts, by its descent: from the problem's start, and then from
 * random poses that are the same for every problem. Failing proves nothing. */
#ifndef IKBENCH_JUDGE_REACH_SEARCH_H
#define IKBENCH_JUDGE_REACH_SEARCH_H

#include "bench/judge/contact.h"
#include "bench/judge/descent.h"

enum { SEARCH_GLANCE = 3, SEARCH_ATTEMPTS = 200 };

typedef struct reach_search {
    descent *descent;
    const double *start, *held;
    const ikb_target *targets;
    double *pose;           /* scratch */
    clearance_probe *probe; /* with the problem's obstacles, or NULL */
    int attempts, steps;    /* so far; 0 at first */
} reach_search;

/* Goes on until a pose is found, there have been `attempts` in all, or the steps are spent. */
bool reach_search_continue(reach_search *self, int attempts);

#endif
