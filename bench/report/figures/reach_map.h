/* A reach map in a report: its figures, its table of cells, and what it does and does not show. */
#ifndef IKBENCH_REPORT_REACH_MAP_H
#define IKBENCH_REPORT_REACH_MAP_H

#include "bench/report/data/reach.h"
#include "bench/report/output/document.h"

/* Adds nothing for a scenario that is no reach map. */
void section_add_reach_map(section *into, const ranking *ranks);
/* For a map whose misses were not diagnosed, in place of the remark on unknown reachability. */
const char *undiagnosed_remark(const ranking *ranks);

#endif
