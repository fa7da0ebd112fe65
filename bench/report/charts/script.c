#include "bench/report/charts/script.h"

#include "bench/report/charts/layout.h"
#include "bench/report/gnuplot.h"
#include "solvers/core/error.h"

#define GRID_INK "#E2E5E9"
#define STRIPE_INK "#F4F5F7"

/* Each terminal has its own idea of a length, a line, a dot and a font. These make them agree. */
static void write_terminals(FILE *out, const layout *plan) {
    static const struct {
        const char *format, *terminal;
        double unit, font, line, dash, dot;
    } terminals[] = {{"svg", "svg", 4.0 / 3, 4.0 / 3, 4.0 / 3, 1.3, 0.68},
                     {"pdf", "pdfcairo", 1.0 / 72, 0.75, 2, 2.2, 0.5},
                     {"png", "pngcairo", 4, 3, 4, 4.4, 2}};
    const char *name = plan->chart->name;
    fprintf(out,
            "# Draws %s.csv. In this folder:  gnuplot -e \"format = 'pdf'\" %s.gp\n"
            "reset\nset encoding utf8\nif (!exists('format')) { format = 'svg' }\n"
            "width = %g; height = %g  # in points, as are the places given to X() and Y()\n"
            "face = 'sans-serif'; usual = face.',%g'; bold = face.' Bold,%g'\n",
            name, name, plan->width, plan->height, FONT_SIZE, FONT_SIZE);
    for (size_t i = 0; i < COUNT_OF(terminals); i++) {
        fprintf(out,
                "if (format eq '%s') {\n"
                "    set terminal %s size %g * width, %g * height noenhanced font usual \\\n"
                "        fontscale %g linewidth %g dashlength %g rounded background 'white'\n"
                "    dot = %g\n}\n",
                terminals[i].format, terminals[i].terminal, terminals[i].unit, terminals[i].unit,
                terminals[i].font, terminals[i].line, terminals[i].dash, terminals[i].dot);
    }
    fprintf(out,
            "set output '%s.'.format\ndata = '%s.csv'\nset datafile separator comma\n"
            "X(x) = x / real(width)\nY(y) = 1 - y / real(height)\n\n",
            name, name);
}

static void write_tics(FILE *out, const layout *plan, const char *name, const scale *along,
                       bool named) {
    fprintf(out, "set %stics (", name);
    for (int i = 0; i < along->ticks.count; i++) {
        tick each = along->ticks.items[i];
        char *format = NEW(plan->chart->memory, char, 2 * strlen(each.text) + 1);
        for (char *end = format; named && *each.text; each.text++) {
            end += sprintf(end, *each.text == '%' ? "%%%c" : "%c", *each.text);
        }
        fputs(i > 0 ? ", " : "", out);
        gnuplot_write_text(out, format);
        fprintf(out, " %.9g%s", each.place, *along->ticks.items[i].text ? "" : " 1");
    }
    fputs(")\n", out);
}

static void write_axis(FILE *out, const layout *plan, const char *name, const scale *along,
                       bool downward) {
    if (along->log) {
        fprintf(out, "set logscale %s\n", name);
    }
    fprintf(out, "set %srange [%.9g:%.9g]\n", name, downward ? along->most : along->least,
            downward ? along->least : along->most);
    if (along->ticks.count > 0) {
        write_tics(out, plan, name, along, true);
    } else {
        fprintf(out, "unset %stics\n", name);
    }
}

static void write_frame(FILE *out, const layout *plan) {
    const chart *self = plan->chart;
    bool rows = self->y.categories.count > 0;
    int border = self->colour.label ? 0 : !self->x.hidden + 2 * (!self->y.hidden && !rows);
    border = self->colour.label && self->equal_scale ? 15 : border; /* a map has a whole frame */
    fprintf(out, "unset key\nset clip two\nset border %d back lw 0.5 lc '%s'\n", border, SOFT_INK);
    fprintf(out, "set tics nomirror out scale %s textcolor rgb '%s'\n",
            self->colour.label && !self->equal_scale ? "0" : "0.5, 0.25", INK);
    write_axis(out, plan, "x", &plan->x, false);
    write_axis(out, plan, "y", &plan->y, rows);
    if (self->colour.label) {
        write_axis(out, plan, "cb", &plan->colour, false);
        fputs("set palette defined (0 '#440154', 1 '#3B528B', 2 '#21918C', 3 '#5EC962', 4 "
              "'#FDE725')\n",
              out);
        fputs(self->colour.kind == QUANTITY_RATE ? "" : "set palette negative\n", out);
    } else {
        fprintf(out, "set grid xtics ytics back lt 1 lw 0.5 lc '%s'\n", GRID_INK);
    }
    fputs("set dashtype 1 (5, 4)\nset dashtype 2 (1, 3)\nset dashtype 3 (8, 3, 1, 3)\n"
          "set dashtype 4 (11, 4)\nset dashtype 5 (3, 3)\nset dashtype 6 (6, 3, 1, 3, 1, 3)\n",
          out);
}

static double size_of(look style) {
    return style.size > 0 ? style.size : 1;
}

/* The SVG terminal overlooks a change of dash alone, so each has a width that differs unseen. */
static void write_stroke(FILE *out, look style) {
    fprintf(out, " lc '%s' lw %.3g", style.colour, 1.1 * size_of(style) - 0.01 * style.dash);
    if (style.dash > 0) {
        fprintf(out, " dt %d", style.dash);
    }
}

/* Triangles and diamonds cover less of their box, and so are drawn larger. */
static void write_shape(FILE *out, look style) {
    double evenness = style.shape >= TRIANGLE ? 1.2 : style.shape / 2 == SQUARE / 2 ? 1 : 1.15;
    fprintf(out, " pt %d ps %.3g * dot", style.shape, evenness * size_of(style));
}

static void write_fill(FILE *out, mark kind, look style) {
    fprintf(out, " fc '%s' fs ", style.colour);
    if (kind == MARK_BAND) {
        fprintf(out, "transparent solid %g noborder", size_of(style));
    } else if (style.pattern > 0) {
        fprintf(out, "transparent pattern %d border", style.pattern);
    } else {
        fputs("solid 1 noborder", out);
    }
}

static void write_style(FILE *out, const layer *self) {
    look style = self->look;
    switch (self->mark) {
    case MARK_LINE:
    case MARK_CURVE:
    case MARK_STEPS:
        fprintf(out, "1:2 with %s",
                self->mark == MARK_STEPS ? "steps"
                : style.shape > 0        ? "linespoints"
                                         : "lines");
        write_stroke(out, style);
        if (self->mark != MARK_STEPS && style.shape > 0) {
            write_shape(out, style);
            if (self->mark ==
                MARK_CURVE) { /* uneven, so that the shapes of lines that meet do not */
                fprintf(out, " pointinterval %d", self->points.count / 6 + 1 + style.dash);
            }
        }
        break;
    case MARK_POINTS:
        fprintf(out, "1:2 with points lc '%s' lw 0.8", style.colour);
        write_shape(out, style);
        break;
    case MARK_SPAN:
        fputs("3:2:($4 - $3):(0) with vectors nohead", out);
        write_stroke(out, style);
        break;
    case MARK_BAND:
    case MARK_BAR:
        fputs(self->mark == MARK_BAND ? "1:3:4 with filledcurves"
                                      : "1:2:3:4:($2 - 0.36):($2 + 0.36) with boxxyerror lw 0.4",
              out);
        write_fill(out, self->mark, style);
        break;
    case MARK_TILES: /* they overlap a little, so that no seam shows */
        fprintf(out, "1:2:(%.9g):(%.9g):3 with boxxyerror fc palette fs solid 1 noborder",
                0.53 * self->tile_width, 0.53 * self->tile_height);
        break;
    case MARK_CELLS:
        fputs("1:2:(0.485):(0.475):3 with boxxyerror fc palette fs solid 1 noborder", out);
        break;
    }
}

static void write_text(FILE *out, placed_text text) {
    static const char *const alignments[] = {"left", "center", "right"};
    fputs("set label ", out);
    gnuplot_write_text(out, text.text);
    fprintf(out, " at screen X(%.1f), Y(%.1f) %s%s%s tc rgb '%s'\n", text.x, text.y,
            alignments[text.align], text.upright ? " rotate by 90" : "",
            text.bold ? " font bold" : "", text.soft ? SOFT_INK : INK);
}

static void write_sample(FILE *out, placed_sample sample) {
    look style = sample.entry.look;
    double middle = sample.x + sample.width / 2;
    if (sample.entry.mark == MARK_BAR || sample.entry.mark == MARK_BAND) {
        fprintf(
            out,
            "set object rect from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) noclip lw 0.4",
            middle - 4, sample.y + 4, middle + 4, sample.y - 4);
        write_fill(out, sample.entry.mark, style);
        fputc('\n', out);
        return;
    }
    if (sample.entry.mark != MARK_POINTS) {
        fprintf(out, "set arrow from screen X(%.1f), Y(%.1f) to screen X(%.1f), Y(%.1f) nohead",
                sample.x, sample.y, sample.x + sample.width, sample.y);
        write_stroke(out, style);
        fputc('\n', out);
    }
    if (style.shape > 0) {
        style.size = fmax(size_of(style), 0.9);
        fprintf(out, "set label '' at screen X(%.1f), Y(%.1f) point lc '%s' lw 0.8", middle,
                sample.y, style.colour);
        write_shape(out, style);
        fputc('\n', out);
    }
}

static void write_guide(FILE *out, const axis *along, bool upright, bool named) {
    if (!along->guide_label) {
        return;
    }
    fprintf(out,
            upright ? "set arrow from first %.9g, graph 0 to first %.9g, graph 1"
                    : "set arrow from graph 0, first %.9g to graph 1, first %.9g",
            along->guide, along->guide);
    fputs(" nohead back", out);
    write_stroke(out, guide_look);
    fputc('\n', out);
    if (named && *along->guide_label) {
        fputs("set label ", out);
        gnuplot_write_text(out, along->guide_label);
        fprintf(out,
                upright ? " at first %.9g, graph 1 center offset screen 0, 6. / height"
                        : " at graph 0, first %.9g offset screen X(3), -6. / height",
                along->guide);
        fprintf(out, " tc rgb '%s'\n", SOFT_INK);
    }
}

/* Dark on the light end of the palette, and light on the rest. */
static void write_cell_labels(FILE *out, const layout *plan, const layer *cells) {
    const scale *colour = &plan->colour;
    double room = plan->panel_width / plan->chart->x.categories.count - 2;
    for (int i = 0; i < cells->points.count; i++) {
        if (cells->points.items[i].label && text_width(cells->points.items[i].label) > room) {
            return;
        }
    }
    for (int i = 0; i < cells->points.count; i++) {
        chart_point cell = cells->points.items[i];
        double share = colour->log
                           ? log(cell.low / colour->least) / log(colour->most / colour->least)
                           : (cell.low - colour->least) / (colour->most - colour->least);
        bool light = (plan->chart->colour.kind == QUANTITY_RATE ? share : 1 - share) > 0.58;
        fputs("set label ", out);
        gnuplot_write_text(out, cell.label ? cell.label : "");
        fprintf(out, " at %g, %g center front tc rgb '%s'\n", cell.x, cell.y,
                light ? INK : "white");
    }
}

static void write_plot(FILE *out, const layout *plan, const panel *self, int *block) {
    for (int i = 0; i < self->layers.count; i++) {
        if (self->layers.items[i]->mark == MARK_CELLS) {
            write_cell_labels(out, plan, self->layers.items[i]);
        }
    }
    int first = *block;
    fputs("plot ", out);
    for (int i = 0; i < self->layers.count; i++) {
        if (layer_is_drawn(plan->chart, self->layers.items[i])) {
            fprintf(out, "%sdata skip 1 index %d using ", *block > first ? ", \\\n     " : "",
                    *block);
            write_style(out, self->layers.items[i]);
            ++*block;
        }
    }
    fputs(*block > first ? "\n" : "NaN\n", out);
}

static void write_stripes(FILE *out, const layout *plan) {
    for (int row = 0; plan->chart->ruled && row < plan->chart->y.categories.count; row++) {
        bool heading = plan->chart->y.categories.items[row].heading;
        if (!heading && row % 2 == 0) {
            fprintf(out,
                    "set object rect from graph 0, first %g to graph 1, first %g behind fc '%s' "
                    "fs solid 1 noborder\n",
                    row - 0.5, row + 0.5, STRIPE_INK);
        }
    }
}

static bool is_in_last_column(const layout *plan, placed_panel at) {
    for (int i = 0; i < plan->panels.count; i++) {
        if (plan->panels.items[i].left > at.left) {
            return false;
        }
    }
    return true;
}

static void write_panel(FILE *out, const layout *plan, int index, int *block) {
    placed_panel at = plan->panels.items[index];
    double right = at.left + plan->panel_width;
    double bottom = at.top + plan->panel_height;
    fprintf(out,
            "\nset lmargin at screen X(%.1f); set rmargin at screen X(%.1f)\n"
            "set tmargin at screen Y(%.1f); set bmargin at screen Y(%.1f)\n",
            at.left, right, at.top, bottom);
    if (index > 0 && plan->y.ticks.count > 0 &&
        at.first_column != plan->panels.items[index - 1].first_column) {
        write_tics(out, plan, "y", &plan->y, at.first_column);
    }
    if (plan->chart->colour.label && !is_in_last_column(plan, at)) {
        fputs("unset colorbox\n", out);
    } else if (plan->chart->colour.label) {
        fprintf(out,
                "set colorbox user noborder origin screen X(%.1f), Y(%.1f) size screen X(8), "
                "%.1f / height\n",
                right + 8, bottom, plan->panel_height);
    }
    write_stripes(out, plan);
    write_guide(out, &plan->chart->x, true, index == 0);
    write_guide(out, &plan->chart->y, false, index == 0);
    write_plot(out, plan, at.panel, block);
    fputs("unset label; unset arrow; unset object\n", out);
}

void chart_write_script(FILE *out, const chart *self, double width) {
    layout plan = chart_lay_out(self, width);
    write_terminals(out, &plan);
    write_frame(out, &plan);
    fputs("\nset multiplot\n", out);
    for (int i = 0; i < plan.texts.count; i++) {
        write_text(out, plan.texts.items[i]);
    }
    for (int i = 0; i < plan.samples.count; i++) {
        write_sample(out, plan.samples.items[i]);
    }
    for (int i = 0, block = 0; i < plan.panels.count; i++) {
        write_panel(out, &plan, i, &block);
    }
    fputs("unset multiplot\nunset output\n", out);
}
