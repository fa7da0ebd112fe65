/* Says why one problem of a stored run came out as it did. */
#ifndef IKBENCH_EXPLAIN_EXPLAIN_H
#define IKBENCH_EXPLAIN_EXPLAIN_H

#include "bench/execute/plugins.h"

typedef struct explain_request {
    const char *run;
    const char *scenario, *solver; /* either may be NULL where the run has only one */
    const char *isa, *precision;   /* NULL for those of the solver's first variant */
    long long problem;             /* negative to list the unsolved problems instead */
    plugin_set *plugins;           /* if empty, the plugin that the run recorded is added */
    const char *out;               /* the folder for the pictures */
} explain_request;

ikb_status explain_problem(const explain_request *request, ikb_error *error);

#endif
