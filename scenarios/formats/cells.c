#include "scenarios/formats/cells.h"

#include <stdlib.h>
#include <strings.h>

#include "base/numbers.h"
#include "scenarios/formats/bounds.h"
#include "solvers/core/error.h"

#define DIGITS "0123456789"
#define NO_BREAK_SPACE "\xC2\xA0"

static const char *skip_blanks(const char *at, char delimiter) {
    for (;;) {
        if (*at == ' ' || (*at == '\t' && delimiter != '\t')) {
            at++;
        } else if (*at == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1]) {
            at += 2;
        } else {
            return at;
        }
    }
}

static const char *trim_end(const char *start, const char *end) {
    for (;;) {
        if (end > start && (end[-1] == ' ' || end[-1] == '\t')) {
            end--;
        } else if (end - start >= 2 && memcmp(end - 2, NO_BREAK_SPACE, 2) == 0) {
            end -= 2;
        } else {
            return end;
        }
    }
}

static bool append(cell_row *row, const char *from, const char *to) {
    return TRY_APPEND_ALL(NULL, row->text, from, to - from);
}

/* Both give the end of what they copied, or NULL when out of memory. */
static const char *copy_quoted(cell_row *row, const char *at) {
    for (bool doubled = true; doubled;) {
        const char *start = ++at;
        for (; *at && *at != '"' && row->line_count <= TABLE_ROW_LINE_LIMIT; at++) {
            row->line_count += *at == '\n';
        }
        row->open_quote = *at != '"';
        doubled = !row->open_quote && at[1] == '"';
        if (!append(row, start, at + doubled)) {
            return NULL;
        }
        at += !row->open_quote;
    }
    return at;
}

static const char *copy_plain(cell_row *row, const char *at, char delimiter) {
    const char stops[] = {delimiter, '\n', delimiter == ' ' ? '\t' : '\0', '\0'};
    const char *end = at + strcspn(at, stops);
    /* Between blanks, a unit in brackets belongs to the name before it. */
    const char *after = skip_blanks(end, delimiter);
    if (delimiter == ' ' && (*after == '(' || *after == '[')) {
        end = after + strcspn(after, stops);
    }
    return append(row, at, trim_end(at, end)) ? end : NULL;
}

static const char *add_cell(cell_row *row, const char *at, char delimiter) {
    int start = row->text.count;
    if (!TRY_APPEND(NULL, row->starts, start)) {
        return NULL;
    }
    at = *at == '"' ? copy_quoted(row, at) : at;
    at = at ? copy_plain(row, at, delimiter) : NULL;
    row->count++;
    row->width = row->text.count > start ? row->count : row->width;
    return TRY_APPEND(NULL, row->text, '\0') ? at : NULL;
}

ikb_status cells_split(cell_row *row, const char *text, char delimiter, ikb_error *error) {
    row->text.count = row->starts.count = 0;
    *row = (cell_row){.text = row->text, .starts = row->starts, .line_count = 1};
    const char *at = text;
    for (bool more = true; more && row->count <= TABLE_COLUMN_LIMIT;) {
        at = add_cell(row, skip_blanks(at, delimiter), delimiter);
        if (!at) {
            return FAIL_MEMORY(error);
        }
        at = skip_blanks(at, delimiter);
        more = *at && *at != '\n' && !row->open_quote;
        at += more && *at == delimiter;
    }
    row->next = at + (*at == '\n');
    return IKB_OK;
}

const char *cells_at(const cell_row *row, int index) {
    return index < row->count ? row->text.items + row->starts.items[index] : "";
}

void cells_free(cell_row *row) {
    free(row->text.items);
    free(row->starts.items);
}

bool starts_with_spreadsheet_error(const char *text) {
    static const char *const errors[] = {"#N/A",   "#NUM!", "#VALUE!", "#DIV/0!",
                                         "#NAME?", "#REF!", "#NULL!",  "#NV"};
    for (size_t i = 0; i < COUNT_OF(errors) && *text == '#'; i++) {
        if (strncmp(text, errors[i], strlen(errors[i])) == 0) {
            return true;
        }
    }
    return false;
}

static bool means_missing(const char *cell) {
    static const char *const words[] = {"", "na", "n/a", "<na>", "none", "null", "missing"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (strcasecmp(cell, words[i]) == 0) {
            return true;
        }
    }
    return starts_with_spreadsheet_error(cell);
}

/* Copies `cell` without the separators between its thousands, and counts those. */
static int ungroup(char *plain, const char *cell, const char *separator) {
    size_t sign = *cell == '-' || *cell == '+';
    size_t lead = strspn(cell + sign, DIGITS);
    if (lead < 1 || lead > 3 || cell[sign] == '0') {
        return 0;
    }
    plain = mempcpy(plain, cell, sign + lead);
    cell += sign + lead;
    int groups = 0;
    size_t gap = strlen(separator);
    for (; strncmp(cell, separator, gap) == 0 && strspn(cell + gap, DIGITS) == 3; groups++) {
        plain = mempcpy(plain, cell + gap, 3);
        cell += gap + 3;
    }
    memcpy(plain, cell, strlen(cell) + 1);
    bool fraction = (*cell == '.' || *cell == ',') && *cell != *separator;
    return fraction || !*cell ? groups : 0;
}

bool cell_to_number(double *value, decimal_mark *mark, const char *cell) {
    static const char *const separators[] = {",", ".", " ", "'", NO_BREAK_SPACE, "\xE2\x80\xAF"};
    char plain[64];
    bool may_be_grouped = strlen(cell) < sizeof plain;
    if (text_to_number_any_mark(value, cell)) {
        bool comma = strchr(cell, ',');
        *mark = comma ? MARK_COMMA : strchr(cell, '.') && isfinite(*value) ? MARK_POINT : MARK_NONE;
        if (may_be_grouped && ungroup(plain, cell, comma ? "," : ".") > 0) {
            *mark = comma ? MARK_COMMA_OR_THOUSANDS : MARK_POINT_OR_THOUSANDS;
        }
        return true;
    }
    for (size_t i = 0; i < COUNT_OF(separators) && may_be_grouped; i++) {
        if (ungroup(plain, cell, separators[i]) > 0 && text_to_number_any_mark(value, plain)) {
            bool point = strchr(plain, '.') || *separators[i] == ',';
            bool comma = strchr(plain, ',') || *separators[i] == '.';
            *mark = point ? MARK_POINT : comma ? MARK_COMMA : MARK_NONE;
            return true;
        }
    }
    *mark = MARK_NONE;
    *value = NAN;
    return means_missing(cell);
}
