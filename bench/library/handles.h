/* What stands behind the public structs. Each is the first member of its handle. */
#ifndef IKBENCH_LIBRARY_HANDLES_H
#define IKBENCH_LIBRARY_HANDLES_H

#include <ikbench/scenarios.h>

#include "scenarios/loader/problems.h"

typedef struct scenario_handle {
    ikbs_scenario shown;
    const scenario *loaded;
} scenario_handle;

typedef struct problems_handle {
    ikbs_problems shown;
    const scenario *from;
    problem_set set;
    ikb_batch batch;
} problems_handle;

#endif
