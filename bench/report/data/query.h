/* Reads rows from a run's store. The first fault is kept in the run, and ends every later query,
 * so callers check once, with results_check(). */
#ifndef IKBENCH_REPORT_QUERY_H
#define IKBENCH_REPORT_QUERY_H

#include "bench/report/data/results.h"

typedef struct query {
    run_result *run;
    sqlite3_stmt *statement;
} query;

/* `key` is bound to ?1, if the statement has it. */
query query_start(run_result *run, const char *sql, int64_t key);
/* Ends the query when it returns false. To leave earlier, call query_end(). */
bool query_next(query *rows);
void query_end(query *rows);

int64_t query_integer(const query *rows, int column);
/* NaN for NULL. */
double query_number(const query *rows, int column);
/* A well-formed copy; `absent` for NULL. */
const char *query_text(const query *rows, int column, const char *absent);
/* Valid until the next row, and not aligned. */
const char *query_records(const query *rows, int column, size_t record_size, int *count);

void run_damaged(run_result *run, const char *cause);

#endif
