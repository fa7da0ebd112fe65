/* Starts from a table of joint values: `start: {file: ...}`. */
#ifndef IKBENCH_LOADER_LISTED_STARTS_H
#define IKBENCH_LOADER_LISTED_STARTS_H

#include "scenarios/loader/problem_config.h"

/* Once the scenario has its task, count and frames. */
ikb_status listed_starts_read(scenario *self, const setting *start, length_units units,
                              ikb_error *error);
/* Refuses problems up to `end` if the scenario has a table of starts that ends before them. */
ikb_status listed_starts_cover(const scenario *of, uint64_t end, ikb_error *error);
const double *listed_start(const scenario *of, uint64_t problem);

#endif
