/* What the report says of a scenario that scores lists of solutions. */
#ifndef IKBENCH_REPORT_CONTENT_LISTS_H
#define IKBENCH_REPORT_CONTENT_LISTS_H

#include "bench/report/content/tables.h"

table *lists_table(const ranking *ranks);
/* What "solved" means there; empty for any other scenario. */
const char *lists_remark(const scenario_result *scenario);
/* For the methods paragraph; empty if no scenario has lists. */
const char *lists_method(const results *all);

#endif
