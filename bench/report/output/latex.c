/* LaTeX that compiles with booktabs alone, under any engine and font encoding. */
#include <wchar.h>

#include "bench/report/output/writers.h"
#include "solvers/core/error.h"

enum { ROWS_PER_FLOAT = 44, COLUMN_CHARACTERS = 56, LONGEST_CELL = 40 };

static const char *replacement(uint32_t code) {
    static const struct {
        uint32_t code;
        const char *latex;
    } known[] = {{'\\', "\\textbackslash{}"},
                 {'^', "\\textasciicircum{}"},
                 {'~', "\\textasciitilde{}"},
                 {'<', "\\textless{}"},
                 {'>', "\\textgreater{}"},
                 {'|', "\\textbar{}"},
                 {'`', "\\textasciigrave{}"},
                 {'"', "\\texttt{\\char34}"},

                 {'[', "{[}"},
                 {']', "{]}"},
                 {'*', "{*}"},
                 {0xB2, "$^2$"},
                 {0xB3, "$^3$"},
                 {0xB0, "$^\\circ$"},
                 {0xB1, "$\\pm$"},
                 {0xB5, "$\\mu$"},
                 {0xD7, "$\\times$"},
                 {0x2013, "--"},
                 {0x2014, "---"},
                 {0x2192, "$\\to$"},
                 {0x221E, "$\\infty$"}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (known[i].code == code) {
            return known[i].latex;
        }
    }
    return NULL;
}

/* The accented letters that LaTeX's default font encoding can set. */
static bool is_settable(uint32_t code) {
    return wcschr(L"ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ"
                  L"ĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž",
                  (wchar_t)code);
}

void latex_write_text(FILE *out, const char *text) {
    while (*text) {
        const char *start = text;
        uint32_t code = utf8_next(&text);
        if (replacement(code)) {
            fputs(replacement(code), out);
        } else if (code < 0x20 || code == 0x7F) {
            fputc(' ', out);
        } else if (code < 0x80) {
            bool ligature = strchr("-,'", *start) && *text == *start;
            fprintf(out, "%s%c%s", strchr("#$%&_{}", *start) ? "\\" : "", *start,
                    ligature ? "{}" : "");
        } else if (is_settable(code)) {
            fwrite(start, 1, (size_t)(text - start), out);
        } else {
            fprintf(out, "{[U+%04X]}", (unsigned)code);
        }
    }
}

static void write_between(FILE *out, const char *before, const char *text, const char *after) {
    fputs(before, out);
    latex_write_text(out, text);
    fputs(after, out);
}

static bool is_shown(const table *self, int column) {
    return !(self->columns.items[column].flags & COLUMN_DETAIL);
}

static int longest_text(const table *self, int column) {
    int longest = 0;
    for (int row = 0; row < self->rows.count; row++) {
        longest = (int)fmax(longest, utf8_width(cell_text(self, row, column)));
    }
    return longest;
}

static int longest_interval(const table *self, int column) {
    int longest = 0;
    for (int row = 0; row < self->rows.count; row++) {
        longest = (int)fmax(longest, utf8_width(cell_interval(self, row, column, true)));
    }
    return longest;
}

/* A long heading takes two lines, and its unit a third. */
static text_list heading_lines(const table *self, int column) {
    enum { LONGEST_LINE = 14 };
    const table_column *at = &self->columns.items[column];
    size_t length = strlen(at->label);
    const char *space = length > LONGEST_LINE ? strchr(at->label + length / 3, ' ') : NULL;
    text_list lines = {0};
    APPEND(self->memory, lines,
           formatted(self->memory, "%.*s", (int)(space ? (size_t)(space - at->label) : length),
                     at->label));
    if (space) {
        APPEND(self->memory, lines, space + 1);
    }
    if (at->unit) {
        APPEND(self->memory, lines, formatted(self->memory, "(%s)", at->unit));
    }
    return lines;
}

static void write_column_heading(FILE *out, const table *self, int column) {
    text_list lines = heading_lines(self, column);
    bool ranged = longest_interval(self, column) > 0;
    fputs(ranged ? "\\multicolumn{2}{c}{" : "", out);
    fputs(lines.count > 1 ? "\\begin{tabular}[b]{@{}r@{}}" : "", out);
    for (int i = 0; i < lines.count; i++) {
        write_between(out, i > 0 ? "\\\\" : "", lines.items[i], "");
    }
    fprintf(out, "%s%s", lines.count > 1 ? "\\end{tabular}" : "", ranged ? "}" : "");
}

/* Intervals stand in a column of their own, so that the values line up. Gives the column count. */
static int write_heading(FILE *out, const table *self) {
    int count = 0;
    fputs("\\begin{tabular}{@{}", out);
    for (int i = 0; i < self->columns.count; i++) {
        if (is_shown(self, i)) {
            bool ranged = longest_interval(self, i) > 0;
            bool text = self->columns.items[i].kind == QUANTITY_TEXT;
            fputs(!text                                  ? (ranged ? "r@{\\ }l" : "r")
                  : longest_text(self, i) > LONGEST_CELL ? "p{21em}"
                                                         : "l",
                  out);
            count += 1 + ranged;
        }
    }
    fputs("@{}}\n\\toprule\n", out);
    for (int i = 0; i < self->columns.count; i++) {
        if (is_shown(self, i)) {
            fputs(i > 0 ? " & " : "", out);
            write_column_heading(out, self, i);
        }
    }
    fputs(" \\\\\n\\midrule\n", out);
    return count;
}

/* A long spec may break after each of its separators. */
static void write_breakable(FILE *out, arena *memory, const char *text) {
    fputs("\\raggedright ", out);
    while (*text) {
        size_t length = strcspn(text, ",:");
        length += text[length] != '\0';
        write_between(out, "", formatted(memory, "%.*s", (int)length, text), "\\allowbreak{}");
        text += length;
    }
}

static void write_row(FILE *out, const table *self, int row) {
    for (int i = 0; i < self->columns.count; i++) {
        if (!is_shown(self, i)) {
            continue;
        }
        const char *text = cell_text(self, row, i);
        fputs(i > 0 ? " & " : "", out);
        fputs(self->rows.items[row].cells.items[i].strong ? "\\bfseries " : "", out);
        if (utf8_width(text) > LONGEST_CELL) {
            write_breakable(out, self->memory, text);
        } else {
            latex_write_text(out, text);
        }
        if (longest_interval(self, i) > 0) {
            const char *interval = cell_interval(self, row, i, true);
            write_between(out, *interval ? " & {\\scriptsize(" : " &", interval,
                          *interval ? ")}" : "");
        }
    }
    fputs(" \\tabularnewline\n", out);
}

static void write_tabular(FILE *out, const table *self, int first) {
    int columns = write_heading(out, self);
    for (int row = first; row < self->rows.count && row < first + ROWS_PER_FLOAT; row++) {
        const char *heading = row == first ? self->rows.items[row].group : row_heading(self, row);
        if (heading) {
            fprintf(out, "%s\\multicolumn{%d}{@{}l}{", row > first ? "\\addlinespace\n" : "",
                    columns);
            write_between(out, "\\textit{", heading, "}} \\\\\n");
        }
        write_row(out, self, row);
    }
    fputs("\\bottomrule\n\\end{tabular}", out);
}

static bool needs_both_columns(const table *self) {
    double characters = 0;
    for (int i = 0; i < self->columns.count; i++) {
        double cells = fmin(longest_text(self, i), LONGEST_CELL) + longest_interval(self, i);
        characters += is_shown(self, i) ? 2 + fmax(cells, utf8_width(column_heading(self, i))) : 0;
    }
    return characters > COLUMN_CHARACTERS;
}

void latex_write_table(FILE *out, const table *self, const char *subject) {
    const char *environment = needs_both_columns(self) ? "table*" : "table";
    fputs("% Needs booktabs. With graphicx, a table that is too wide is scaled to fit.\n", out);
    for (int first = 0; first < self->rows.count; first += ROWS_PER_FLOAT) {
        fprintf(out, "\\begin{%s}[tp]\n\\centering\n", environment);
        write_between(out, "\\caption{", self->title, subject ? ": " : "");
        write_between(out, "", subject ? subject : "", first > 0 ? ", continued." : ". ");
        write_between(out, "", first > 0 ? "" : self->caption, "}\n");
        if (first == 0) {
            fprintf(out, "\\label{tab:%s}\n", self->name);
        }
        fputs("\\footnotesize\\setlength{\\tabcolsep}{4pt}\\medskip\n\\sbox0{", out);
        write_tabular(out, self, first);
        fprintf(out,
                "}%%\n\\ifdim\\wd0>\\linewidth\\ifdefined\\resizebox"
                "\\sbox0{\\resizebox{\\linewidth}{!}{\\usebox0}}\\fi\\fi\n\\usebox0\n\\end{%s}\n",
                environment);
    }
}
