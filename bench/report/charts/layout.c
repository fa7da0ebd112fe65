#include "bench/report/charts/layout.h"

#define EDGE 4.0
#define GAP 7.0
#define PANEL_GAP 16.0
#define COLOUR_BAR_ROOM 22.0
#define WIDE 400.0 /* more than a column of a paper */

/* The horizontal plan, which all groups share. */
typedef struct columns {
    double left, right; /* of the panels */
    double name_width;  /* of rows */
    double legend_left; /* 0 where legends stand below */
    int count;
} columns;

static void place_text(layout *self, placed_text text) {
    if (text.text && *text.text) {
        APPEND(self->chart->memory, self->texts, text);
    }
}

/* `like.y` is the middle of the first line. */
static void place_lines(layout *self, text_list lines, placed_text like) {
    for (int i = 0; i < lines.count; i++) {
        like.text = lines.items[i];
        place_text(self, like);
        like.y += LINE_HEIGHT;
    }
}

static double sample_width(mark kind) {
    return kind == MARK_LINE || kind == MARK_CURVE || kind == MARK_STEPS || kind == MARK_SPAN
               ? SAMPLE_WIDTH
               : 9;
}

static double widest_sample(const panel_group *group) {
    double widest = 0;
    for (int i = 0; i < group->legend.count; i++) {
        widest = fmax(widest, sample_width(group->legend.items[i].mark));
    }
    return widest;
}

static double widest_legend_entry(const panel_group *group) {
    double widest = 0;
    for (int i = 0; i < group->legend.count; i++) {
        widest = fmax(widest, text_width(group->legend.items[i].name));
    }
    return group->legend.count > 0 ? widest_sample(group) + EDGE + widest + 1 : 0;
}

/* One entry under another if `stacked`, and otherwise flowing like words. Gives the y below. */
static double place_legend(layout *self, const panel_group *group, double left, double top,
                           bool stacked) {
    double right = self->width - EDGE;
    double x = left;
    double bottom = top;
    for (int i = 0; i < group->legend.count; i++) {
        legend_entry entry = group->legend.items[i];
        double sample = stacked ? widest_sample(group) : sample_width(entry.mark);
        text_list lines =
            text_wrapped(self->chart->memory, entry.name, right - left - sample - EDGE);
        double width = sample + EDGE + lines_width(lines);
        if (stacked || x + width > right) {
            x = left;
            top = bottom;
        }
        double y = top + LINE_HEIGHT / 2;
        APPEND(self->chart->memory, self->samples, (placed_sample){entry, x, y, sample});
        place_lines(self, lines, (placed_text){.x = x + sample + EDGE, .y = y});
        bottom = fmax(bottom, top + lines.count * LINE_HEIGHT + 2.5);
        x += width + 1.5 * GAP;
    }
    return bottom;
}

static bool has_rows(const chart *owner) {
    return owner->y.categories.count > 0;
}

static void plan_rows(const layout *self, columns *plan) {
    const chart *owner = self->chart;
    double notes = 0;
    for (int i = 0; i < owner->y.categories.count; i++) {
        category row = owner->y.categories.items[i];
        text_list lines =
            text_wrapped(owner->memory, row.name, (self->width > WIDE ? 0.38 : 0.44) * self->width);
        plan->name_width = fmax(plan->name_width, lines_width(lines) * (row.heading ? 1.14 : 1));
        notes = fmax(notes, row.note ? text_width(row.note) : 0);
    }
    plan->left += plan->name_width + GAP;
    plan->right = notes > 0 ? self->width - EDGE - notes - 1.5 * GAP : plan->right;
}

static columns plan_columns(layout *self) {
    const chart *owner = self->chart;
    columns plan = {EDGE + (owner->y.label ? LINE_HEIGHT + EDGE : 0),
                    self->width - EDGE - (owner->x.hidden ? 0 : 1.5 * GAP)};
    if (has_rows(owner)) {
        plan_rows(self, &plan);
    } else if (!owner->y.hidden) {
        scale_add_ticks(&self->y, owner->memory, &owner->y, 200, false);
        plan.left += widest_tick(&self->y) + GAP;
    }
    if (owner->colour.label) {
        scale_add_ticks(&self->colour, owner->memory, &owner->colour, 70, false);
        plan.right =
            self->width - 2 * EDGE - COLOUR_BAR_ROOM - widest_tick(&self->colour) - LINE_HEIGHT;
    }
    double legend = 0;
    int most = 1;
    for (int g = 0; g < owner->groups.count; g++) {
        legend = fmax(legend, widest_legend_entry(owner->groups.items[g]));
        most = (int)fmax(most, owner->groups.items[g]->panels.count);
    }
    if (legend > 0 && most == 1 && self->width > WIDE && !has_rows(owner)) {
        plan.legend_left = self->width - EDGE - fmin(fmax(legend, 90), 0.34 * self->width);
        plan.right = plan.legend_left - 2 * GAP;
    }
    double room = plan.right - plan.left + PANEL_GAP;
    int fitting =
        owner->panel_width > 0 ? (int)fmax(1, room / (owner->panel_width + PANEL_GAP)) : 1;
    plan.count = (int)ceil(most / ceil((double)most / fitting));
    self->panel_width = room / plan.count - PANEL_GAP;
    return plan;
}

/* A name of several lines may borrow room from shorter neighbours. */
static double row_height(const layout *self, const columns *plan) {
    const axis *rows = &self->chart->y;
    double height = rows->categories.count > 12 ? 14 : 19;
    for (int i = 0, above = 1; i < rows->categories.count; i++) {
        int lines = text_wrapped(self->chart->memory, rows->categories.items[i].name,
                                 plan->name_width + 0.01)
                        .count;
        height = fmax(height, (above + lines) * LINE_HEIGHT / 2 + 3);
        above = lines;
    }
    return self->chart->colour.label ? fmax(height, 70.0 / rows->categories.count) : height;
}

static void widen(scale *self, double span) {
    double more = (span - (self->most - self->least)) / 2;
    self->least -= more;
    self->most += more;
}

static void size_panels(layout *self, const columns *plan) {
    const chart *owner = self->chart;
    double usual = self->panel_width > 260 ? 0.55 : 0.72;
    double tallest = self->panel_width * (owner->aspect > 0 ? owner->aspect : usual);
    self->panel_height =
        fmin(tallest,
             owner->groups.count > 1 || plan->count > 1 ? (self->width > WIDE ? 150 : 105) : 230);
    if (has_rows(owner)) {
        self->panel_height = owner->y.categories.count * row_height(self, plan);
    } else if (owner->equal_scale) {
        double wide = self->x.most - self->x.least;
        double tall = self->y.most - self->y.least;
        double unit = fmin(self->panel_width / wide, self->panel_height / tall);
        self->panel_height = fmax(30, tall * unit);
        widen(&self->x, self->panel_width / unit);
        widen(&self->y, self->panel_height / unit);
    }
    scale_add_ticks(&self->x, owner->memory, &owner->x, self->panel_width, true);
    if (!has_rows(owner)) {
        scale_add_ticks(&self->y, owner->memory, &owner->y, self->panel_height, false);
    }
}

static void place_rows(layout *self, const columns *plan, double top) {
    const chart *owner = self->chart;
    double pitch = self->panel_height / owner->y.categories.count;
    double notes_x = self->width - EDGE;
    place_text(self, (placed_text){owner->notes_heading, notes_x, top - LINE_HEIGHT / 2,
                                   ALIGN_RIGHT, .soft = true});
    for (int i = 0; i < owner->y.categories.count; i++) {
        category row = owner->y.categories.items[i];
        text_list lines = text_wrapped(owner->memory, row.name, plan->name_width + 0.01);
        double middle = top + (i + 0.5) * pitch;
        place_lines(self, lines,
                    (placed_text){NULL, plan->left - GAP,
                                  middle - (lines.count - 1) * LINE_HEIGHT / 2, ALIGN_RIGHT,
                                  row.heading, row.heading});
        place_text(self, (placed_text){row.note, notes_x, middle, ALIGN_RIGHT});
    }
}

/* Places the panels from `first` on that fit side by side, and gives the y below them. */
static double place_panel_row(layout *self, const columns *plan, const panel_group *group,
                              int first, double top) {
    int count = (int)fmin(plan->count, group->panels.count - first);
    bool labelled =
        self->chart->notes_heading || (self->chart->x.guide_label && self->panels.count == 0);
    double titles = labelled ? LINE_HEIGHT : 0;
    text_list *lines = NEW(self->chart->memory, text_list, count);
    for (int i = 0; i < count; i++) {
        const char *title = group->panels.items[first + i]->title;
        if (title) {
            lines[i] = text_wrapped(self->chart->memory, title, self->panel_width + GAP);
            titles = fmax(titles, lines[i].count * LINE_HEIGHT + EDGE);
        }
    }
    top += titles;
    for (int i = 0; i < count; i++) {
        double left = plan->left + i * (self->panel_width + PANEL_GAP);
        place_lines(
            self, lines[i],
            (placed_text){.x = left, .y = top - EDGE - (lines[i].count - 0.5) * LINE_HEIGHT});
        APPEND(self->chart->memory, self->panels,
               (placed_panel){group->panels.items[first + i], left, top, i == 0});
    }
    if (has_rows(self->chart)) {
        place_rows(self, plan, top);
    }
    return top + self->panel_height + (self->chart->x.hidden ? EDGE : LINE_HEIGHT + GAP);
}

static double place_group(layout *self, const columns *plan, const panel_group *group, double top) {
    const chart *owner = self->chart;
    if (group->title) {
        place_text(self,
                   (placed_text){group->title, plan->left, top + LINE_HEIGHT / 2, .bold = true});
        top += LINE_HEIGHT + EDGE;
    }
    int first_panel = self->panels.count;
    double bottom = top;
    for (int first = 0; first < group->panels.count; first += plan->count) {
        bottom = place_panel_row(self, plan, group, first, bottom + (first > 0 ? EDGE : 0));
    }
    if (self->panels.count == first_panel) {
        return bottom;
    }
    top = self->panels.items[first_panel].top;
    double middle = (top + self->panels.items[self->panels.count - 1].top + self->panel_height) / 2;
    place_text(self, (placed_text){owner->y.label, EDGE + LINE_HEIGHT / 2, middle, ALIGN_CENTRE,
                                   .upright = true});
    place_text(self, (placed_text){owner->colour.label, self->width - EDGE - LINE_HEIGHT / 2,
                                   middle, ALIGN_CENTRE, .upright = true});
    if (owner->x.label) {
        double half = text_width(owner->x.label) / 2;
        double centre = fmin((plan->left + plan->right) / 2, self->width - EDGE - half);
        place_text(self,
                   (placed_text){owner->x.label, centre, bottom + LINE_HEIGHT / 2, ALIGN_CENTRE});
        bottom += LINE_HEIGHT + EDGE;
    }
    if (plan->legend_left > 0) {
        return fmax(bottom, place_legend(self, group, plan->legend_left, top, true));
    }
    double left = self->width > WIDE && plan->left < self->width / 4 ? plan->left : 2 * EDGE;
    return place_legend(self, group, left, bottom + 2, false);
}

layout chart_lay_out(const chart *self, double width) {
    layout placed = {.chart = self,
                     .width = width,
                     .x = scale_fit(self, &self->x),
                     .y = scale_fit(self, &self->y),
                     .colour = scale_fit(self, &self->colour)};
    columns plan = plan_columns(&placed);
    size_panels(&placed, &plan);
    placed.height = GAP;
    for (int g = 0; g < self->groups.count; g++) {
        placed.height = place_group(&placed, &plan, self->groups.items[g],
                                    placed.height + (g > 0 ? 1.5 * GAP : 0));
    }
    for (int i = 0; i < self->footnotes.count; i++) {
        text_list lines = text_wrapped(self->memory, self->footnotes.items[i], width - 2 * EDGE);
        place_lines(
            &placed, lines,
            (placed_text){.x = EDGE, .y = placed.height + 2 + LINE_HEIGHT / 2, .soft = true});
        placed.height += lines.count * LINE_HEIGHT;
    }
    placed.height = ceil(placed.height + 2);
    return placed;
}
