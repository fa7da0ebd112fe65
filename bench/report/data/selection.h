/* What runs and solvers are called in a report, and which of them it shows. */
#ifndef IKBENCH_REPORT_SELECTION_H
#define IKBENCH_REPORT_SELECTION_H

#include "bench/report/data/results.h"

/* The last part of its folder's path, or as much more as tells it from the others. */
const char *run_name(arena *memory, text_list folders, int index);
/* Sets each variant's name, spec, family and look. Done before filtering, which so changes no
 * colour. */
void name_variants(results *all);
/* Refuses a pattern that matches nothing. */
ikb_status apply_filter(results *all, results_filter filter, ikb_error *error);
/* Refuses a name that is the label or spec of no solver with answers. */
ikb_status check_baseline(const results *all, const char *name, ikb_error *error);

#endif
