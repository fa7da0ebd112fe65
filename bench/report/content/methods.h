/* How the results were made, from the runs' own records. */
#ifndef IKBENCH_REPORT_METHODS_H
#define IKBENCH_REPORT_METHODS_H

#include "bench/report/data/results.h"

/* "CPU, 8 cores; compiler; date". */
const char *run_outline(const run_result *run);
/* The version, the machines and the builds of one run, as a phrase. */
const char *run_provenance(const run_result *run);
/* A paragraph for a paper. It mentions only what was measured. */
const char *methods_paragraph(const results *all);

#endif
