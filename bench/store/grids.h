/* The grid of each scenario that is a reach map. */
#ifndef IKBENCH_STORE_GRIDS_H
#define IKBENCH_STORE_GRIDS_H

#include "base/memory.h"
#include "bench/store/store.h"
#include "scenarios/loader/grid_layout.h"

/* Does nothing for a NULL grid. */
void store_add_grid(store *into, int64_t scenario_id, const grid_layout *grid);
/* NULL if the scenario has none. */
const grid_layout *store_read_grid(arena *memory, store *from, int64_t scenario_id);

#endif
