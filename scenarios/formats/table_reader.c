/* Matches a table's columns to fields, and reads its rows. */
#include "scenarios/formats/table_reader.h"

#include <stdlib.h>
#include <strings.h>

#include "base/numbers.h"
#include "base/text.h"
#include "base/text_file.h"
#include "base/warnings.h"
#include "scenarios/formats/bounds.h"
#include "solvers/core/error.h"
#include "solvers/core/suggest.h"

static ikb_status set_unit(table_reader *self, int index, const char *unit, ikb_error *error) {
    table_column *column = &self->columns[index];
    column->has_unit = *unit;
    return unit_factor(&column->factor, unit, column->field->quantity,
                       self->options.metres_per_unit, error);
}

static ikb_status match_column(table_reader *self, int index, ikb_error *error) {
    heading match;
    TRY(heading_match(&match, &self->fields, cells_at(&self->header, index), error));
    if (!match.field) {
        return IKB_OK;
    }
    if (match.rival && self->choose_field && strcmp(match.rival->name, match.field->name) == 0) {
        match.field = self->choose_field(self, match.field);
    } else if (match.rival) {
        return FAIL(error, IKB_BAD_INPUT, "it may be '%s' or '%s'; spell it exactly",
                    match.field->name, match.rival->name);
    }
    int *taken = &self->slot_columns[match.field->slot];
    if (*taken >= 0) {
        return FAIL(error, IKB_BAD_INPUT, "it is a duplicate of column %d, '%.80s'", *taken + 1,
                    cells_at(&self->header, *taken));
    }
    *taken = index;
    self->columns[index].field = match.field;
    return set_unit(self, index, match.unit, error);
}

static ikb_status in_column(ikb_status status, const table_reader *self, size_t line, int index,
                            ikb_error *error) {
    if (status != IKB_OK) {
        error_prefix(error, "%s:%zu: column %d, '%.80s': ", self->path, line, index + 1,
                     cells_at(&self->header, index));
    }
    return status;
}

/* Some programs put the units on a line of their own, under the names. */
static ikb_status read_units_row(table_reader *self, ikb_error *error) {
    TRY(cells_split(&self->row, self->next.text, self->delimiter, error));
    int units = 0;
    for (int i = 0; i < self->header.count; i++) {
        const char *cell = cells_at(&self->row, i);
        if (self->columns[i].field && *cell && (self->columns[i].has_unit || !text_is_unit(cell))) {
            return IKB_OK;
        }
        units += self->columns[i].field && *cell && (*cell != '-' || !self->keeps_gaps);
    }
    for (int i = 0; i < self->header.count && units > 0; i++) {
        const char *cell = cells_at(&self->row, i);
        if (self->columns[i].field && *cell) {
            TRY(in_column(set_unit(self, i, cell, error), self, self->next.line, i, error));
        }
    }
    self->next = units > 0 ? table_line_after(self->next) : self->next;
    return IKB_OK;
}

/* A unit on one column was often meant for its neighbours as well. */
static void warn_of_lone_unit(const table_reader *self, quantity measures, const char *otherwise) {
    int with = -1;
    int without = -1;
    for (int i = self->header.count - 1; i >= 0; i--) {
        const table_column *column = &self->columns[i];
        if (column->field && column->field->quantity == measures) {
            with = column->has_unit && column->factor != 1 ? i : with;
            without = column->has_unit ? without : i;
        }
    }
    if (with >= 0 && without >= 0) {
        warn_user("%s:%zu: column '%.80s' has a unit, but '%.80s' has none and is read in %s; give "
                  "every column its unit",
                  self->path, self->header_line, cells_at(&self->header, with),
                  cells_at(&self->header, without), otherwise);
    }
}

ikb_status table_open(table_reader *self, ikb_error *error) {
    size_t length;
    TRY(fields_index(&self->fields, error));
    TRY(text_read_file(&self->text, &length, self->path, error));
    TRY(table_find_layout(self, error));
    if (self->header.count > TABLE_COLUMN_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: more columns than the limit of %d", self->path,
                    self->header_line, TABLE_COLUMN_LIMIT);
    }
    self->columns = calloc((size_t)self->header.count, sizeof *self->columns);
    self->slot_columns = calloc((size_t)self->fields.slot_count + 1, sizeof *self->slot_columns);
    if (!self->columns || !self->slot_columns) {
        return FAIL_MEMORY(error);
    }
    for (int slot = 0; slot < self->fields.slot_count; slot++) {
        self->slot_columns[slot] = -1;
    }
    for (int i = 0; i < self->header.count; i++) {
        TRY(in_column(match_column(self, i, error), self, self->header_line, i, error));
    }
    TRY(read_units_row(self, error));
    warn_of_lone_unit(self, QUANTITY_LENGTH,
                      self->options.metres_per_unit == 1 ? "metres" : "the rig's units");
    warn_of_lone_unit(self, QUANTITY_ANGLE, "radians");
    return IKB_OK;
}

void table_close(table_reader *self) {
    fields_free(&self->fields);
    cells_free(&self->header);
    cells_free(&self->row);
    free(self->text);
    free(self->columns);
    free(self->slot_columns);
}

/* The mark in 1.250 or 1,250 is a decimal one, unless the table gives a reason for doubt. */
static ikb_status check_decimal_marks(const table_reader *self, ikb_error *error) {
    const size_t *lines = self->first_line_with;
    size_t unsure_point = lines[MARK_POINT_OR_THOUSANDS];
    size_t unsure_comma = lines[MARK_COMMA_OR_THOUSANDS];
    size_t point = unsure_point ? unsure_point : lines[MARK_POINT];
    size_t comma = unsure_comma ? unsure_comma : lines[MARK_COMMA];
    if (point && comma && (unsure_point || unsure_comma)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s:%zu: a number has a comma, but one on line %zu has a point; save the "
                    "table with one decimal mark and no thousands separators",
                    self->path, comma, point);
    }
    if (unsure_comma && !lines[MARK_COMMA] && self->delimiter != ';') {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s:%zu: the comma in a number such as 1,250 may mark decimals or thousands; "
                    "save the table with decimal points, or with semicolons between its cells",
                    self->path, unsure_comma);
    }
    return IKB_OK;
}

static bool row_repeats_header(const table_reader *self) {
    double number;
    bool has_word = false;
    for (int i = 0; i < self->header.count; i++) {
        if (strcmp(cells_at(&self->row, i), cells_at(&self->header, i)) != 0) {
            return false;
        }
        has_word = has_word || !text_to_number(&number, cells_at(&self->row, i));
    }
    return has_word;
}

/* A spreadsheet's summary under the data would pass for one more row. */
static bool row_is_summary(const table_reader *self) {
    static const char *const labels[] = {"total", "totals", "sum", "mean", "average"};
    for (size_t i = 0; i < COUNT_OF(labels); i++) {
        if (strcasecmp(cells_at(&self->row, 0), labels[i]) == 0) {
            warn_user("%s:%zu: skipping the row '%s'", self->path, self->row_line,
                      cells_at(&self->row, 0));
            return true;
        }
    }
    return false;
}

/* Where the first column is for labels, "#1" may have been meant as one. */
static ikb_status skip_comment(table_reader *self, ikb_error *error) {
    if (!self->columns[0].field && self->header.width > 1) {
        double number;
        TRY(cells_split(&self->row, self->next.text, self->delimiter, error));
        if (table_row_fits_header(self) &&
            text_to_number_any_mark(&number, cells_at(&self->row, 1))) {
            warn_user(
                "%s:%zu: skipping this line as a comment; if it is a row, quote its first cell",
                self->path, self->next.line);
        }
    }
    self->next = table_line_after(self->next);
    return IKB_OK;
}

static ikb_status check_row_shape(const table_reader *self, ikb_error *error) {
    const cell_row *row = &self->row;
    if (row->open_quote) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s:%zu: a quote is not closed within %d lines; is the file truncated?",
                    self->path, self->row_line, TABLE_ROW_LINE_LIMIT);
    }
    if (row->width > 0 && !table_row_fits_header(self)) {
        bool too_long = row->count > self->header.count;
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: the row has %d cells, but %s names %d%s",
                    self->path, self->row_line, row->count,
                    self->options.columns ? "--columns" : "the header", self->header.width,
                    too_long && self->delimiter == ','
                        ? "; with decimal commas, put semicolons between the cells"
                    : !too_long && !*row->next ? "; is the file truncated?"
                                               : "");
    }
    if (self->row_count * (size_t)self->fields.slot_count > TABLE_VALUE_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: more values than the limit of %d", self->path,
                    self->row_line, TABLE_VALUE_LIMIT);
    }
    return IKB_OK;
}

ikb_status table_next_row(table_reader *self, bool *found, ikb_error *error) {
    *found = false;
    while (*self->next.text && !*found) {
        const char *line = self->next.text;
        if (table_line_is_comment(line)) {
            TRY(skip_comment(self, error));
            continue;
        }
        TRY(cells_split(&self->row, line, self->delimiter, error));
        self->row_line = self->next.line;
        self->next = (table_place){self->row.next, self->row_line + (size_t)self->row.line_count};
        bool blank = strchr("\n", line[strspn(line, " ")]);
        *found = self->row.width > 0
                     ? !row_repeats_header(self) && !row_is_summary(self)
                     : self->keeps_gaps && !blank && self->row.count >= self->header.width;
    }
    if (*found) {
        self->row_count++;
        return check_row_shape(self, error);
    }
    if (self->row_count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: the table has no rows under its header",
                    self->path, self->header_line);
    }
    return check_decimal_marks(self, error);
}

static ikb_status read_cell(double *value, table_reader *self, int index, ikb_error *error) {
    const table_column *column = &self->columns[index];
    const char *cell = cells_at(&self->row, index);
    if (column->field->quantity == QUANTITY_PLAIN && self->keeps_gaps &&
        (strcasecmp(cell, "true") == 0 || strcasecmp(cell, "false") == 0)) {
        *value = strcasecmp(cell, "true") == 0;
        return IKB_OK;
    }
    decimal_mark mark;
    if (!cell_to_number(value, &mark, cell)) {
        return FAIL(error, IKB_BAD_INPUT, "'%.80s' is not a number", cell);
    }
    *value *= column->factor;
    if (!isfinite(*value) && !self->keeps_gaps) {
        return *cell ? FAIL(error, IKB_BAD_INPUT, "'%.80s' is not a finite number", cell)
                     : FAIL(error, IKB_BAD_INPUT, "the cell is empty");
    }
    if (!self->first_line_with[mark]) {
        self->first_line_with[mark] = self->row_line;
    }
    return IKB_OK;
}

ikb_status table_read_row(table_reader *self, double *slots, ikb_error *error) {
    for (int i = 0; i < self->header.width; i++) {
        const field *read = self->columns[i].field;
        if (read) {
            TRY(in_column(read_cell(&slots[read->slot], self, i, error), self, self->row_line, i,
                          error));
        }
    }
    return IKB_OK;
}

/* Has a name, other than the one that pandas gives its index, but no field. */
static bool is_unread(const table_reader *self, int index) {
    const char *name = cells_at(&self->header, index);
    return !self->columns[index].field && *name && strncmp(name, "Unnamed: ", 9) != 0;
}

ikb_status table_need(const table_reader *self, int first_slot, int count, ikb_error *error) {
    for (int slot = first_slot; slot < first_slot + count; slot++) {
        if (table_has(self, slot)) {
            continue;
        }
        suggestion nearest = {.typed = fields_slot_name(&self->fields, slot)};
        for (int i = 0; i < self->header.width; i++) {
            if (is_unread(self, i)) {
                suggestion_offer(&nearest, cells_at(&self->header, i));
            }
        }
        error_set(error, "%s:%zu: there is no column '%s'", self->path, self->header_line,
                  nearest.typed);
        if (nearest.count > 0) {
            error_append(error, " (the nearest is '%.80s')%s", nearest.names[0],
                         self->keeps_gaps ? "" : "; rename it, or name them all with --columns");
        }
        return IKB_BAD_INPUT;
    }
    return IKB_OK;
}

ikb_status table_need_all_or_none(const table_reader *self, int first_slot, int count,
                                  ikb_error *error) {
    for (int slot = first_slot; slot < first_slot + count; slot++) {
        if (table_has(self, slot)) {
            return table_need(self, first_slot, count, error);
        }
    }
    return IKB_OK;
}

/* Those that `solve` prints beside the joints. */
static bool is_verdict_column(const char *name) {
    static const char *names[] = {"problem",        "outcome",   "position_error",
                                  "rotation_error", "clearance", "iterations"};
    return text_index((text_list){names, COUNT_OF(names)}, name) >= 0;
}

void table_warn_of_unread(const table_reader *self, const char *what) {
    enum { MOST_WARNINGS = 20 };
    int unread = 0;
    for (int i = 0; i < self->header.width; i++) {
        if (!is_unread(self, i) || is_verdict_column(cells_at(&self->header, i)) ||
            ++unread > MOST_WARNINGS) {
            continue;
        }
        suggestion nearest = {.typed = cells_at(&self->header, i)};
        for (int each = 0; each < self->fields.fields.count; each++) {
            const field *candidate = &self->fields.fields.items[each];
            if (!table_has(self, candidate->slot)) {
                suggestion_offer(&nearest, candidate->name);
            }
        }
        ikb_error advice = {""};
        if (2 * (size_t)nearest.distances[0] <= strlen(nearest.typed)) {
            suggestion_append(&advice, &nearest); /* anything further off is no misspelling */
        }
        warn_user("%s:%zu: ignoring column '%.80s', which names no %s%s", self->path,
                  self->header_line, nearest.typed, what, advice.message);
    }
    if (unread > MOST_WARNINGS) {
        warn_user("%s:%zu: ignoring %d more such columns", self->path, self->header_line,
                  unread - MOST_WARNINGS);
    }
}
