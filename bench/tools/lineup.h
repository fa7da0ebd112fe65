/* The scenario and the solvers that a command line names, for commands that solve in this process.
 */
#ifndef IKBENCH_TOOLS_LINEUP_H
#define IKBENCH_TOOLS_LINEUP_H

#include "bench/execute/plugins.h"
#include "bench/execute/pool.h"
#include "scenarios/loader/scenario.h"

typedef struct contender {
    ikb_solver_config config;
    int threads;
} contender;

/* Start from {0}, and call lineup_free() whatever the result. */
typedef struct lineup {
    scenario *from;
    plugin_set plugins;
    contender *contenders;
    int count;
} lineup;

/* Where the overrides are silent: the best instruction set, `precision`, and one thread. */
ikb_status lineup_create(lineup *self, text_list operands, const scenario_overrides *overrides,
                         text_list plugins, const char *precision, ikb_error *error);
void lineup_free(lineup *self);

#endif
