#include "bench/report/output/row_stream.h"

#include <jansson.h>
#include <math.h>

#include "base/csv.h"
#include "base/text.h"

enum { BLOCK_ROWS = 4096 };

static const char *text_in(const void *row, const row_column *column) {
    const char *text = *(const char *const *)((const char *)row + column->offset);
    return text ? text : "";
}

static double number_in(const void *row, const row_column *column) {
    return *(const double *)((const char *)row + column->offset);
}

/* ---- CSV ---- */

static void write_cell(FILE *out, const void *row, const row_column *column) {
    if (column->kind == CELL_TEXT) {
        csv_write_text(out, text_in(row, column));
    } else if (column->kind == CELL_SINGLE && isfinite(number_in(row, column))) {
        fprintf(out, "%.9g", number_in(row, column)); /* reads back as the same float */
    } else {
        csv_write_measure(out, number_in(row, column));
    }
}

static void write_line(const row_stream *self, const void *row) {
    for (int i = 0; i < self->column_count; i++) {
        write_cell(self->out, row, &self->columns[i]);
        fputc(i + 1 < self->column_count ? ',' : '\n', self->out);
    }
}

static void write_header(const row_stream *self) {
    for (int i = 0; i < self->column_count; i++) {
        csv_write_text(self->out, self->columns[i].name);
        fputc(i + 1 < self->column_count ? ',' : '\n', self->out);
    }
}

/* ---- Blocks ---- */

static double *column_cells(const row_stream *self, int column) {
    return self->cells + (size_t)column * BLOCK_ROWS;
}

static void begin_block(row_stream *self) {
    self->memory = (arena){0};
    self->cells = NEW(&self->memory, double, (size_t)self->column_count *BLOCK_ROWS);
    self->texts = NEW(&self->memory, text_list, self->column_count);
    self->rows = 0;
}

static json_t *describe_column(const row_column *column, text_list texts) {
    json_t *names = column->kind == CELL_TEXT ? json_array() : NULL;
    for (int i = 0; i < texts.count; i++) {
        json_array_append_new(names, json_string(texts.items[i]));
    }
    return memory_or_exit(json_pack("{ss sb so*}", "name", column->name, "whole",
                                    column->kind == CELL_WHOLE, "texts", names));
}

static void end_block(row_stream *self) {
    json_t *columns = json_array();
    for (int i = 0; i < self->column_count; i++) {
        json_array_append_new(columns, describe_column(&self->columns[i], self->texts[i]));
    }
    json_t *heading = memory_or_exit(json_pack("{si so}", "rows", self->rows, "columns", columns));
    json_dumpf(heading, self->out, JSON_COMPACT);
    json_decref(heading);
    fputc('\n', self->out);
    for (int i = 0; i < self->column_count; i++) {
        fwrite(column_cells(self, i), sizeof(double), (size_t)self->rows, self->out);
    }
    arena_free(self->memory);
}

static int text_number(row_stream *self, int column, const char *text) {
    text_list *known = &self->texts[column];
    int index = text_index(*known, text);
    return index >= 0 ? index
                      : text_intern(&self->memory, known, formatted(&self->memory, "%s", text));
}

static void add_to_block(row_stream *self, const void *row) {
    for (int i = 0; i < self->column_count; i++) {
        const row_column *column = &self->columns[i];
        column_cells(self, i)[self->rows] = column->kind == CELL_TEXT
                                                ? text_number(self, i, text_in(row, column))
                                                : number_in(row, column);
    }
    if (++self->rows == BLOCK_ROWS) {
        end_block(self);
        begin_block(self);
    }
}

/* ---- Either ---- */

void row_stream_begin(row_stream *self) {
    if (self->encoding == ROWS_AS_CSV) {
        write_header(self);
    } else {
        begin_block(self);
    }
}

void row_stream_add(row_stream *self, const void *row) {
    if (self->encoding == ROWS_AS_CSV) {
        write_line(self, row);
    } else {
        add_to_block(self, row);
    }
}

void row_stream_end(row_stream *self) {
    if (self->encoding == ROWS_AS_BLOCKS) {
        end_block(self);
    }
}
