/* One row of a table as cells of text, and one cell as a number. */
#ifndef IKBENCH_FORMATS_CELLS_H
#define IKBENCH_FORMATS_CELLS_H

#include "base/list.h"

/* Zero is empty. Splitting into it again reuses its memory. */
typedef struct cell_row {
    LIST(char) text;
    LIST(int) starts;
    int count;
    int width;        /* up to the last cell that is not empty */
    const char *next; /* the text after the row */
    int line_count;   /* a quoted cell may span lines */
    bool open_quote;  /* the text, or TABLE_ROW_LINE_LIMIT, ended inside quotes */
} cell_row;

/* Cells lose their quotes and outer blanks. A `delimiter` of ' ' stands for any run of blanks.
 * Stops one cell past TABLE_COLUMN_LIMIT. */
ikb_status cells_split(cell_row *row, const char *text, char delimiter, ikb_error *error);
/* Empty past the last cell. */
const char *cells_at(const cell_row *row, int index);
void cells_free(cell_row *row);

typedef enum decimal_mark {
    MARK_NONE,
    MARK_POINT,
    MARK_COMMA,
    MARK_POINT_OR_THOUSANDS, /* as in 1.250 */
    MARK_COMMA_OR_THOUSANDS,
    MARK_COUNT
} decimal_mark;

/* Takes either decimal mark, thousands in groups, and the words for a missing value, as NaN. */
bool cell_to_number(double *value, decimal_mark *mark, const char *cell);
/* Whether `text` starts with one of a spreadsheet's errors, such as #N/A, and so is no comment. */
bool starts_with_spreadsheet_error(const char *text);

#endif
