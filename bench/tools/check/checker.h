/* Puts a plugin's solvers through every rule, each in a process of its own, and prints the grades.
 */
#ifndef IKBENCH_CHECK_CHECKER_H
#define IKBENCH_CHECK_CHECKER_H

#include "bench/execute/plugins.h"
#include "scenarios/loader/scenario.h"

typedef struct check_request {
    const plugin_set *plugins;
    text_list solvers;   /* specs; none for every solver with its defaults */
    text_list scenarios; /* none for the usual ones */
    unsigned timeout;    /* seconds for one rule on one trial */
} check_request;

/* IKB_FAILED if any rule is broken. This forks, so call it before any use of OpenMP. */
ikb_status plugins_check(const check_request *request, ikb_error *error);

#endif
