/* What each solver reached in each cell of a reach map. */
#ifndef IKBENCH_REPORT_REACH_H
#define IKBENCH_REPORT_REACH_H

#include <stdio.h>

#include "bench/report/data/ranking.h"
#include "scenarios/loader/grid_layout.h"

typedef struct cell_tally {
    int poses, reached;
    int unreachable; /* proved so */
} cell_tally;

typedef struct reach_map {
    const ranking *ranks;
    const grid_layout *grid;
    cell_tally **cells; /* for each of the ranking's shown solvers */
} reach_map;

/* NULL unless the scenario is a reach map that has answers. */
const reach_map *reach_map_read(const ranking *ranks);
/* A row for each solver and cell. */
void reach_map_write_csv(FILE *out, const void *map);

/* Whether it is a map whose misses the judge only measured. */
static inline bool scenario_is_undiagnosed(const scenario_result *scenario) {
    return scenario->stored.grid && !scenario->stored.grid->diagnoses;
}

#endif
