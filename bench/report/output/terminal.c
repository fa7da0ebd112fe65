#include "bench/report/output/terminal.h"

#include <stdlib.h>
#include <unistd.h>

enum { LINE_WIDTH = 100, LONGEST_NAME = 36 };

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define PLAIN "\033[0m"

static const char *style(FILE *out, const char *code) {
    const char *kind = getenv("TERM");
    bool styled = isatty(fileno(out)) && !getenv("NO_COLOR") && kind && strcmp(kind, "dumb") != 0;
    return styled ? code : "";
}

void terminal_heading(FILE *out, const char *title, const char *aside) {
    arena memory = {0};
    fprintf(out, "\n%s%s%s", style(out, BOLD), single_line(&memory, title), style(out, PLAIN));
    fprintf(out, "%s%s\n", *aside ? ": " : "", single_line(&memory, aside));
    arena_free(memory);
}

static void write_paragraph(FILE *out, const char *text) {
    arena memory = {0};
    int column = fprintf(out, " ");
    for (const char *at = single_line(&memory, text); *at; at += strspn(at, " ")) {
        const char *word = formatted(&memory, "%.*s", (int)strcspn(at, " "), at);
        if (column > 3 && column + 1 + utf8_width(word) > LINE_WIDTH) {
            column = fprintf(out, "\n   ") - 1;
        }
        fprintf(out, " %s", word);
        column += 1 + utf8_width(word);
        at += strlen(word);
    }
    fputc('\n', out);
    arena_free(memory);
}

void terminal_paragraphs(FILE *out, text_list texts) {
    for (int i = 0; i < texts.count; i++) {
        write_paragraph(out, texts.items[i]);
    }
}

static bool is_shown(const table *self, int column) {
    return !(self->columns.items[column].flags & (COLUMN_DETAIL | COLUMN_STANDING));
}

typedef struct column_width {
    int text, interval; /* the second includes its brackets and the space before them */
} column_width;

static column_width measure_column(const table *self, int column) {
    column_width width = {0};
    for (int row = 0; row < self->rows.count; row++) {
        int text = utf8_width(cell_text(self, row, column));
        int interval = utf8_width(cell_interval(self, row, column, true));
        width.text = text > width.text && (column > 0 || text <= LONGEST_NAME) ? text : width.text;
        width.interval =
            interval > 0 && interval + 3 > width.interval ? interval + 3 : width.interval;
    }
    int heading = utf8_width(column_heading(self, column));
    width.text = heading > width.text + width.interval ? heading - width.interval : width.text;
    return width;
}

/* Spaces are held back until something follows them, so that no line ends in any. */
static void put_padded(FILE *out, int *spaces, const char *text, int width, bool left) {
    int padding = width > utf8_width(text) ? width - utf8_width(text) : 0;
    *spaces += left ? 0 : padding;
    if (*text) {
        fprintf(out, "%*s%s", *spaces, "", text);
        *spaces = 0;
    }
    *spaces += left ? padding : 0;
}

static void write_row(FILE *out, const table *self, int row, const column_width *widths) {
    static const char *const marks[] = {
        [STANDING_NONE] = "", [STANDING_TIED] = "=", [STANDING_WINNER] = "*"};
    int spaces = 0;
    put_padded(out, &spaces, marks[self->rows.items[row].standing], 2, true);
    for (int i = 0; i < self->columns.count; i++) {
        if (!is_shown(self, i)) {
            continue;
        }
        const char *text = single_line(self->memory, cell_text(self, row, i));
        const char *interval = cell_interval(self, row, i, true);
        fputs(self->rows.items[row].cells.items[i].strong ? style(out, BOLD) : "", out);
        put_padded(out, &spaces, text, widths[i].text,
                   self->columns.items[i].kind == QUANTITY_TEXT);
        if (utf8_width(text) > widths[i].text) { /* a long name gets a line of its own */
            fputc('\n', out);
            spaces = 2 + widths[i].text;
        }
        fprintf(out, "%s%s", style(out, PLAIN), style(out, FAINT));
        put_padded(out, &spaces, *interval ? formatted(self->memory, " (%s)", interval) : "",
                   widths[i].interval, true);
        fputs(style(out, PLAIN), out);
        spaces += 2;
    }
    fputc('\n', out);
}

void terminal_table(FILE *out, const table *self) {
    column_width *widths = NEW(self->memory, column_width, self->columns.count);
    int spaces = 2;
    for (int i = 0; i < self->columns.count; i++) {
        widths[i] = measure_column(self, i);
        if (is_shown(self, i)) {
            bool left = self->columns.items[i].kind == QUANTITY_TEXT || widths[i].interval > 0;
            put_padded(out, &spaces, single_line(self->memory, column_heading(self, i)),
                       widths[i].text + widths[i].interval, left);
            spaces += 2;
        }
    }
    fputs(self->rows.count > 0 ? "\n" : "", out);
    for (int row = 0; row < self->rows.count; row++) {
        const char *heading = row_heading(self, row);
        if (heading) {
            fprintf(out, "  %s-- %s --%s\n", style(out, FAINT), single_line(self->memory, heading),
                    style(out, PLAIN));
        }
        write_row(out, self, row, widths);
    }
}
