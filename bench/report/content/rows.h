/* The measurements behind a report, a row for each. docs/reports.md says what the columns mean. */
#ifndef IKBENCH_REPORT_ROWS_H
#define IKBENCH_REPORT_ROWS_H

#include "bench/report/data/results.h"
#include "bench/report/output/row_stream.h"

typedef enum row_table { ROWS_OF_VERDICTS, ROWS_OF_TRACES, ROWS_OF_TIMINGS, ROW_TABLES } row_table;

/* That of its format and its file. */
const char *row_table_name(row_table which);
/* Damage that this finds is a failure of the results' stores. */
void rows_write(FILE *out, row_encoding encoding, const results *all, row_table which);
/* The columns of summary.csv. The scenarios must have been ranked. */
void rows_write_summary(FILE *out, row_encoding encoding, const results *all);

#endif
