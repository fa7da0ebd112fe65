/* The sketches of a character's first clip. */
#include "bench/report/data/query.h"
#include "bench/report/figures/parts.h"

/* Every point of one kind, or of one `line` of it if that is not negative. */
static layer *add_sketch(chart *self, const variant_result *variant, const char *kind, int line,
                         mark how, look style) {
    layer *drawn = chart_add_layer(self, how, style, kind);
    query rows = query_start(variant->run,
                             formatted(self->memory,
                                       "SELECT frame, line, x, y FROM sketches WHERE variant = ?1 "
                                       "AND kind = '%s' ORDER BY frame, line, rowid",
                                       kind),
                             variant->quality_id);
    int64_t stroke[2] = {0};
    while (query_next(&rows)) {
        int64_t next[2] = {query_integer(&rows, 0), query_integer(&rows, 1)};
        if (line >= 0 && next[1] != line) {
            continue;
        }
        if (how != MARK_POINTS && memcmp(stroke, next, sizeof stroke) != 0) {
            chart_add_point(self, drawn, NAN, NAN);
        }
        memcpy(stroke, next, sizeof stroke);
        chart_add_point(self, drawn, query_number(&rows, 2), query_number(&rows, 3));
    }
    return drawn;
}

static bool has_sketch(const variant_result *variant, const char *kind) {
    query rows = query_start(
        variant->run,
        formatted(variant->run->memory,
                  "SELECT 1 FROM sketches WHERE variant = ?1 AND kind = '%s' LIMIT 1", kind),
        variant->quality_id);
    bool found = query_next(&rows);
    query_end(&rows);
    return found;
}

chart *strips_chart(const ranking *ranks) {
    chart *self =
        chart_create(ranks->scenario->run->memory, "Strips",
                     "Frames of the first clip from the side, as each solver posed them.");
    self->x.hidden = self->y.hidden = true;
    self->equal_scale = true;
    self->panel_width = ranks->shown.count > 8 ? 230 : 0;
    self->aspect = 0.6;
    const look target = {INK, .shape = CIRCLE, .size = 0.75};
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *variant = ranks->shown.items[i];
        if (has_sketch(variant, "bone")) {
            chart_add_panel(self, variant->name);
            add_sketch(self, variant, "ground", -1, MARK_LINE, (look){PALE_INK});
            add_sketch(self, variant, "bone", -1, MARK_LINE,
                       (look){solver_look(variant).colour, .size = 0.8});
            add_sketch(self, variant, "target", -1, MARK_POINTS, target);
            chart_add_legend(self, MARK_POINTS, target, "target");
        }
    }
    return self;
}

chart *knee_chart(const ranking *ranks) {
    static const char *const knees[] = {"left", "right"};
    chart *self = chart_create(ranks->scenario->run->memory, "Knee angle",
                               "The bend of the knees through the first clip, with pops marked.");
    self->x = (axis){"Time (s)", QUANTITY_NUMBER};
    self->y = (axis){"Knee bend (degrees)", QUANTITY_NUMBER};
    self->panel_width = 190;
    self->aspect = 0.42;
    const look pop = {INK, .shape = CROSS, .size = 0.8};
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *variant = ranks->shown.items[i];
        if (!has_sketch(variant, "knee")) {
            continue;
        }
        chart_add_panel(self, variant->name);
        for (int knee = 0; knee < 2; knee++) {
            look style = {solver_look(variant).colour, 5 * knee, .size = 0.85};
            if (add_sketch(self, variant, "knee", knee, MARK_LINE, style)->points.count > 0) {
                chart_add_legend(self, MARK_LINE, (look){SOFT_INK, style.dash, .size = style.size},
                                 knees[knee]);
            }
        }
        add_sketch(self, variant, "pop", -1, MARK_POINTS, pop);
        chart_add_legend(self, MARK_POINTS, pop, "pop");
    }
    return self;
}
