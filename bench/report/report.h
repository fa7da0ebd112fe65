/* The reporter. It reads only the store. */
#ifndef IKBENCH_REPORT_REPORT_H
#define IKBENCH_REPORT_REPORT_H

#include <stdio.h>

#include "bench/report/data/results.h"
#include "bench/report/output/document.h"

/* Writes summary.csv, report.html and figures/ into a run's folder, and the summary table to
 * `terminal` unless that is NULL. Without gnuplot it warns, and writes the rest. */
ikb_status report_run(const char *folder, FILE *terminal, ikb_error *error);

typedef struct report_request {
    text_list folders;
    results_filter filter;
    output_options output;
    FILE *terminal;       /* or NULL */
    const char *baseline; /* the label or spec of the solver to test the others against, or NULL */
} report_request;

ikb_status report_write(const report_request *request, ikb_error *error);
/* Writes "summary", or a table of content/rows.h, to the request's terminal as ROWS_AS_BLOCKS. */
ikb_status report_send_columns(const report_request *request, const char *table_name,
                               ikb_error *error);

#endif
