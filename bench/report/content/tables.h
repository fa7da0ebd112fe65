/* The report's tables. One with nothing to show has no rows. */
#ifndef IKBENCH_REPORT_TABLES_H
#define IKBENCH_REPORT_TABLES_H

#include "bench/report/data/ranking.h"
#include "bench/report/output/table.h"

/* Every metric of every variant, for summary.csv. */
table *summary_table(const results *all);

/* A row per solver, best first. */
table *ranking_table(const ranking *ranks);
table *tests_table(const ranking *ranks);
table *outcomes_table(const ranking *ranks);
table *accuracy_table(const ranking *ranks);
table *motion_table(const results *all, const ranking *ranks);
table *trapped_joints_table(const ranking *ranks);
table *crashes_table(const scenario_result *scenario);
/* A row per variant and machine. */
table *speed_table(const scenario_result *scenario);

table *winners_table(const results *all, const ranking *rankings);
table *kernels_table(const results *all);
table *record_table(const results *all);
table *definitions_table(const results *all);

/* The solver's name, with its colour. */
table_cell *put_solver(table *self, const variant_result *result);

#endif
