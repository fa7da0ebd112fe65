/* Works out where a table's header is, where its rows start, and what separates their cells. */
#include "base/numbers.h"
#include "base/warnings.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/table_reader.h"
#include "solvers/core/error.h"

/* In order of preference. A comma comes late because it may be a decimal mark. */
static const char delimiters[] = {';', '\t', ',', '|', ' '};

table_place table_line_after(table_place place) {
    const char *end = strchrnul(place.text, '\n');
    return (table_place){end + (*end == '\n'), place.line + 1};
}

bool table_line_is_comment(const char *line) {
    line += strspn(line, " \t");
    return (*line == '#' && !starts_with_spreadsheet_error(line)) || *line == '%' ||
           strncmp(line, "//", 2) == 0 || strncmp(line, "```", 3) == 0;
}

bool table_row_fits_header(const table_reader *self) {
    return self->row.count >= self->header.width && self->row.width <= self->header.count;
}

static bool within_titles(table_place place) {
    return *place.text && place.line <= TABLE_TITLE_LIMIT + 1;
}

/* NumPy puts "# " before its header. A mark that stands alone in a cell is a column's name. */
static ikb_status split_as_header(cell_row *row, const char *line, char delimiter,
                                  ikb_error *error) {
    if (table_line_is_comment(line)) {
        const char *after = line + strspn(line, " \t");
        after += strspn(after, "#%/");
        line = *after == delimiter && delimiter != ' ' ? line : after;
    }
    return cells_split(row, line, delimiter, error);
}

typedef struct line_reading {
    char delimiter;
    int score;
} line_reading;

/* Scores a line by how many of its cells name a field. */
static ikb_status read_as_header(line_reading *best, table_reader *self, const char *line,
                                 ikb_error *error) {
    *best = (line_reading){0};
    for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
        TRY(split_as_header(&self->row, line, delimiters[i], error));
        int score = 0;
        for (int cell = 0; cell < self->row.width; cell++) {
            heading match;
            TRY(heading_match(&match, &self->fields, cells_at(&self->row, cell), error));
            score += match.field != NULL;
        }
        *best = score > best->score ? (line_reading){delimiters[i], score} : *best;
    }
    return IKB_OK;
}

static int count_numbers(int *others, const cell_row *row) {
    int numbers = 0;
    *others = 0;
    for (int i = 0; i < row->width; i++) {
        double value;
        decimal_mark mark;
        if (*cells_at(row, i)) {
            ++*(cell_to_number(&value, &mark, cells_at(row, i)) ? &numbers : others);
        }
    }
    return numbers;
}

/* Scores a line by how many more of its cells are numbers than are not, and leaves it split. */
static ikb_status read_as_numbers(line_reading *best, table_reader *self, const char *line,
                                  ikb_error *error) {
    *best = (line_reading){delimiters[0], 0};
    for (size_t i = 0; i < COUNT_OF(delimiters) && !table_line_is_comment(line); i++) {
        int others;
        TRY(cells_split(&self->row, line, delimiters[i], error));
        int score = count_numbers(&others, &self->row);
        score -= others;
        *best = score > best->score ? (line_reading){delimiters[i], score} : *best;
    }
    return cells_split(&self->row, line, best->delimiter, error);
}

/* Whether a line has numbers under the header. Rows may have another delimiter than the header, as
 * when NumPy is given "x,y,z" for one; the reader takes on the one that fits. */
static ikb_status line_is_row(bool *is_row, table_reader *self, const char *line,
                              ikb_error *error) {
    *is_row = false;
    for (size_t i = 0; i <= COUNT_OF(delimiters) && !*is_row && !table_line_is_comment(line); i++) {
        char delimiter = *(i == 0 ? &self->delimiter : &delimiters[i - 1]);
        int others;
        TRY(cells_split(&self->row, line, delimiter, error));
        int numbers = count_numbers(&others, &self->row);
        if (table_row_fits_header(self) && numbers > (i == 0 ? 0 : others)) {
            *is_row = true;
            self->delimiter = delimiter;
        }
    }
    return IKB_OK;
}

static ikb_status take_header(table_reader *self, table_place place, char delimiter,
                              ikb_error *error) {
    TRY(split_as_header(&self->header, place.text, delimiter, error));
    self->header_line = place.line;
    self->delimiter = delimiter;
    self->next = (table_place){self->header.next, place.line + (size_t)self->header.line_count};
    return IKB_OK;
}

/* The header is the line above the first row that names the most fields; of equals, the last. */
static ikb_status find_known_header(bool *found, table_reader *self, ikb_error *error) {
    int best_score = 0;
    bool is_row = false;
    for (table_place place = {self->text, 1}; within_titles(place) && !is_row;
         place = table_line_after(place)) {
        line_reading reading;
        TRY(read_as_header(&reading, self, place.text, error));
        if (best_score > 0 && reading.score <= best_score) {
            TRY(line_is_row(&is_row, self, place.text, error));
        }
        if (!is_row && reading.score > 0 && reading.score >= best_score) {
            best_score = reading.score;
            TRY(take_header(self, place, reading.delimiter, error));
        }
    }
    *found = best_score > 0;
    return IKB_OK;
}

typedef struct first_numbers {
    table_place place, above; /* `above` is the last line before that is not blank */
    line_reading reading;     /* with a score of 0 if there are none */
} first_numbers;

static ikb_status find_first_numbers(first_numbers *first, table_reader *self, ikb_error *error) {
    *first = (first_numbers){.place = {self->text, 1}};
    for (; within_titles(first->place); first->place = table_line_after(first->place)) {
        TRY(read_as_numbers(&first->reading, self, first->place.text, error));
        if (first->reading.score > 0) {
            break;
        }
        if (!strchr("\n", first->place.text[strspn(first->place.text, " \t,;")])) {
            first->above = first->place;
        }
    }
    return IKB_OK;
}

static bool counts_from_zero(const cell_row *row) {
    for (int i = 0; i < row->width; i++) {
        char number[NUMBER_TEXT_SIZE];
        if (strcmp(cells_at(row, i), number_to_text(number, i)) != 0) {
            return false;
        }
    }
    return row->width > 2;
}

/* Names the columns of the rows from `first` on. */
static ikb_status take_names(table_reader *self, const first_numbers *first, const char *names,
                             ikb_error *error) {
    TRY(cells_split(&self->header, names, ',', error));
    TRY(cells_split(&self->row, first->place.text, first->reading.delimiter, error));
    if (!first->above.text && counts_from_zero(&self->row)) {
        warn_user("%s:%zu: reading 0,1,2... as values; if pandas wrote it as a header, remove it",
                  self->path, first->place.line);
    }
    self->header_line = first->place.line;
    self->delimiter = first->reading.delimiter;
    self->next = first->place;
    return IKB_OK;
}

/* No line names a field. The one above the numbers is still a header if it is as wide as they. */
static ikb_status take_unknown_header(table_reader *self, const first_numbers *first,
                                      ikb_error *error) {
    TRY(cells_split(&self->row, first->place.text, first->reading.delimiter, error));
    int width = self->row.width;
    if (first->above.text) {
        TRY(take_header(self, first->above, first->reading.delimiter, error));
        if (self->header.width == width) {
            return IKB_OK;
        }
    }
    if (self->usual_columns) {
        TRY(take_names(self, first, self->usual_columns, error));
        if (self->header.width == width) {
            return IKB_OK;
        }
    }
    return FAIL(error, IKB_BAD_INPUT, "%s:%zu: no header names these %d columns%s", self->path,
                first->place.line, width, self->naming_advice);
}

ikb_status table_find_layout(table_reader *self, ikb_error *error) {
    first_numbers first;
    bool has_header = false;
    TRY(find_first_numbers(&first, self, error));
    bool all_numbers = first.reading.score > 1 && first.reading.score == self->row.width;
    if (!self->options.columns) {
        TRY(find_known_header(&has_header, self, error));
    }
    if (has_header && all_numbers && first.place.line < self->header_line &&
        first.reading.score == self->header.width) {
        return FAIL(error, IKB_BAD_INPUT, "%s:%zu: a row of numbers is above the header, line %zu",
                    self->path, first.place.line, self->header_line);
    }
    if (has_header) {
        return IKB_OK;
    }
    if (first.reading.score == 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s: no header and no row of numbers within the first %d lines; is it empty, "
                    "or not a table?",
                    self->path, TABLE_TITLE_LIMIT);
    }
    return self->options.columns ? take_names(self, &first, self->options.columns, error)
                                 : take_unknown_header(self, &first, error);
}
