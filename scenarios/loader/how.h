/* The keys that say how a scenario is run: solvers, isa, precision, threads, pin and batch. */
#ifndef IKBENCH_LOADER_HOW_H
#define IKBENCH_LOADER_HOW_H

#include "scenarios/loader/scenario.h"
#include "scenarios/loader/setting.h"

#define HOW_KEYS "solvers", "isa", "precision", "threads", "pin", "batch"

ikb_status how_read(scenario *self, const setting *root, ikb_error *error);
void how_free(scenario *self);

#endif
