/* The targets of a reach map: the first goal at each cell of a grid, in each of some orientations.
 */
#ifndef IKBENCH_LOADER_GRID_H
#define IKBENCH_LOADER_GRID_H

#include "scenarios/loader/grid_layout.h"
#include "scenarios/loader/scenario.h"
#include "scenarios/settings/tree.h"

#define GRID_KEYS "x", "y", "z", "step", "cells", "orientations", "diagnose"

bool is_grid_key(const char *key);
/* Sets the scenario's grid and count, once it has its task and its start. */
ikb_status grid_read(scenario *self, const setting *targets, length_units units, ikb_error *error);
/* Sets the position and the rotation. */
void grid_place_target(ikb_target *target, const scenario *from, uint64_t problem);

#endif
