/* Writes a table a row at a time, so that memory does not grow with its length. */
#ifndef IKBENCH_REPORT_ROW_STREAM_H
#define IKBENCH_REPORT_ROW_STREAM_H

#include <stdio.h>

#include "base/list.h"

/* A text is a `const char *`, which may be NULL. The others are doubles, with NaN for none: a
 * whole number that is never missing, one that was stored as a float, and any other. */
typedef enum cell_kind { CELL_TEXT, CELL_WHOLE, CELL_SINGLE, CELL_DOUBLE } cell_kind;

/* A row is a struct of the caller's. */
typedef struct row_column {
    const char *name;
    cell_kind kind;
    size_t offset;
} row_column;

/* ROWS_AS_BLOCKS is for the Python package, and may change with it. Each block is a line of JSON,
 *     {"rows": N, "columns": [{"name": ..., "whole": ..., "texts": [...]}, ...]}
 * and then N native doubles for each column in turn. Only a column of text has "texts", and its
 * numbers are indexes of those. There is always a block, though the last may have no rows. */
typedef enum row_encoding { ROWS_AS_CSV, ROWS_AS_BLOCKS } row_encoding;

typedef struct row_stream {
    FILE *out;
    row_encoding encoding;
    const row_column *columns;
    int column_count;

    /* The block that is being filled. */
    arena memory;
    double *cells;
    text_list *texts; /* of each column */
    int rows;
} row_stream;

/* Takes a stream of which the first four members are set. Its columns must outlive it. */
void row_stream_begin(row_stream *self);
/* Texts must be well-formed UTF-8, and need not outlive the call. */
void row_stream_add(row_stream *self, const void *row);
void row_stream_end(row_stream *self);

#endif
