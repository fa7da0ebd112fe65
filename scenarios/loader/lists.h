/* The key `lists`, with which a scenario asks for a list of solutions to each problem. */
#ifndef IKBENCH_LOADER_LISTS_H
#define IKBENCH_LOADER_LISTS_H

#include "scenarios/loader/scenario.h"
#include "scenarios/settings/setting.h"

/* After the scenario's problems have been read. `section` may be NULL. */
ikb_status lists_read(scenario *self, const setting *section, ikb_error *error);

#endif
