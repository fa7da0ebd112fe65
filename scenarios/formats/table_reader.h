/* A table of numbers, however it was saved, read a row at a time into the slots of its fields. */
#ifndef IKBENCH_FORMATS_TABLE_READER_H
#define IKBENCH_FORMATS_TABLE_READER_H

#include "scenarios/formats/cells.h"
#include "scenarios/formats/fields.h"
#include "scenarios/formats/tables.h"

typedef struct table_column {
    const field *field; /* NULL for a column that is not read */
    double factor;
    bool has_unit;
} table_column;

typedef struct table_place {
    const char *text;
    size_t line;
} table_place;

typedef struct table_reader {
    /* Zero the reader, set these and add the fields; then open it. */
    const char *path;
    table_options options;
    field_set fields;
    const char *usual_columns; /* names for a table of that width with no header, or NULL */
    const char *naming_advice; /* for any other table with no header */
    bool keeps_gaps;           /* missing and non-finite values are data, and so are empty rows */
    /* Optional. The field that a heading stands for, if it names the first of several alike. */
    const field *(*choose_field)(const struct table_reader *self, const field *first);

    char *text;
    table_place next;
    char delimiter;
    cell_row header, row;
    size_t header_line, row_line, row_count;
    table_column *columns;
    int *slot_columns; /* -1 for a slot that the table leaves out */
    size_t first_line_with[MARK_COUNT];
} table_reader;

ikb_status table_open(table_reader *self, ikb_error *error);
/* Moves to the next row, past comments and repeats of the header. */
ikb_status table_next_row(table_reader *self, bool *found, ikb_error *error);
/* Writes the slots that the table has, and leaves the others alone. */
ikb_status table_read_row(table_reader *self, double *slots, ikb_error *error);
/* Whether or not it opened. */
void table_close(table_reader *self);

static inline bool table_has(const table_reader *self, int slot) {
    return self->slot_columns[slot] >= 0;
}

/* Refuses a table that lacks one of `count` slots. */
ikb_status table_need(const table_reader *self, int first_slot, int count, ikb_error *error);
/* The same, but a table may lack them all. */
ikb_status table_need_all_or_none(const table_reader *self, int first_slot, int count,
                                  ikb_error *error);
/* Warns of the named columns that are not read; each "names no `what`". */
void table_warn_of_unread(const table_reader *self, const char *what);

/* Between the two halves of the reader. Fills `header`, `header_line`, `delimiter` and `next`. */
ikb_status table_find_layout(table_reader *self, ikb_error *error);
table_place table_line_after(table_place place);
bool table_line_is_comment(const char *line);
bool table_row_fits_header(const table_reader *self);

#endif
