/* The sketches of a scenario's first clip. */
#include "bench/report/figures/parts.h"

/* Every point of one kind, or of one `line` of it if that is not negative. */
static layer *add_sketch(chart *self, const variant_result *result, const char *kind, int line,
                         mark how, look style) {
    layer *drawn = chart_add_layer(self, how, style, kind);
    arena scratch = {0};
    sketch_point_list points =
        store_read_sketch(&scratch, &result->run->store, result->variant.quality_from, kind);
    sketch_point last = {0};
    for (int i = 0; i < points.count; i++) {
        sketch_point point = points.items[i];
        if (line >= 0 && point.line != line) {
            continue;
        }
        if (how != MARK_POINTS && (point.frame != last.frame || point.line != last.line)) {
            chart_add_point(self, drawn, NAN, NAN);
        }
        chart_add_point(self, drawn, point.x, point.y);
        last = point;
    }
    arena_free(scratch);
    return drawn;
}

static bool has_sketch(const variant_result *result, const char *kind) {
    return store_has_sketch(&result->run->store, result->variant.quality_from, kind);
}

static void add_footnotes(chart *self, const ranking *ranks, const char *kind) {
    variant_result_list drawn = {0};
    for (int i = 0; i < ranks->shown.count; i++) {
        if (has_sketch(ranks->shown.items[i], kind)) {
            APPEND(self->memory, drawn, ranks->shown.items[i]);
        }
    }
    note_evidence(self, ranks->scenario, ranks->scenario->stored.frames);
    note_missing(self, ranks, drawn, "with no sketch stored");
}

static void add_strip(chart *self, const variant_result *result, const char *title,
                      const char *kind, const char *colour) {
    const look target = {INK, .shape = CIRCLE, .size = 0.75};
    chart_add_panel(self, title);
    add_sketch(self, result, "ground", -1, MARK_LINE, (look){PALE_INK});
    add_sketch(self, result, formatted(self->memory, "near %s", kind), -1, MARK_LINE,
               (look){PALE_INK, .size = 0.5});
    add_sketch(self, result, kind, -1, MARK_LINE, (look){colour, .size = 0.8});
    add_sketch(self, result, "target", -1, MARK_POINTS, target);
    chart_add_legend(self, MARK_POINTS, target, "target");
}

chart *strips_chart(const ranking *ranks) {
    chart *self =
        chart_create(ranks->scenario->run->memory, "Strips",
                     "Frames of the first clip, as each solver posed them. A hand, a tail "
                     "or a chain is seen close up, from where it shows best.");
    self->x.hidden = self->y.hidden = true;
    self->equal_scale = true;
    self->panel_width = ranks->shown.count > 8 ? 230 : 0;
    self->aspect = 0.6;
    add_footnotes(self, ranks, "bone");
    for (int i = 0; i < ranks->shown.count; i++) {
        if (has_sketch(ranks->shown.items[i], "source")) {
            add_strip(self, ranks->shown.items[i], "Source", "source", SOFT_INK);
            break;
        }
    }
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *result = ranks->shown.items[i];
        if (has_sketch(result, "bone")) {
            add_strip(self, result, result->name, "bone", solver_look(result).colour);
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
    add_footnotes(self, ranks, "knee");
    const look pop = {INK, .shape = CROSS, .size = 0.8};
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *result = ranks->shown.items[i];
        if (!has_sketch(result, "knee")) {
            continue;
        }
        chart_add_panel(self, result->name);
        for (int knee = 0; knee < 2; knee++) {
            look style = {solver_look(result).colour, 5 * knee, .size = 0.85};
            if (add_sketch(self, result, "knee", knee, MARK_LINE, style)->points.count > 0) {
                chart_add_legend(self, MARK_LINE, (look){SOFT_INK, style.dash, .size = style.size},
                                 knees[knee]);
            }
        }
        add_sketch(self, result, "pop", -1, MARK_POINTS, pop);
        chart_add_legend(self, MARK_POINTS, pop, "pop");
    }
    return self;
}

static void add_joint_lines(chart *self, const variant_result *result, const char *kind) {
    arena scratch = {0};
    sketch_point_list points =
        store_read_sketch(&scratch, &result->run->store, result->variant.quality_from, kind);
    layer *drawn = NULL;
    for (int i = 0; i < points.count; i++) {
        int joint = (int)points.items[i].line;
        if (!drawn || joint != points.items[i - 1].line) {
            look style = numbered_look(joint);
            drawn =
                chart_add_series(self, MARK_LINE, (look){style.colour, style.dash, .size = 0.85},
                                 formatted(self->memory, "%s", points.items[i].name));
        }
        chart_add_point(self, drawn, points.items[i].x, points.items[i].y);
    }
    arena_free(scratch);
}

chart *joints_chart(const ranking *ranks, bool of_sliders) {
    const char *kind = of_sliders ? "slider" : "hinge";
    chart *self = chart_create(
        ranks->scenario->run->memory, of_sliders ? "Sliders against time" : "Joints against time",
        "Each solver's joint values through the first clip. Crosses on the zero line mark "
        "the reconfigurations.");
    self->x = (axis){"Time (s)", QUANTITY_NUMBER};
    self->y = (axis){of_sliders ? "Position (rig's units)" : "Angle (degrees)", QUANTITY_NUMBER};
    self->panel_width = ranks->shown.count > 2 ? 190 : 0;
    self->aspect = ranks->shown.count > 2 ? 0.6 : 0.35;
    add_footnotes(self, ranks, kind);
    const look jump = {INK, .shape = CROSS, .size = 0.8};
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *result = ranks->shown.items[i];
        if (has_sketch(result, kind)) {
            chart_add_panel(self, result->name);
            add_joint_lines(self, result, kind);
            add_sketch(self, result, "reconfiguration", -1, MARK_POINTS, jump);
            chart_add_legend(self, MARK_POINTS, jump, "reconfiguration");
        }
    }
    return self;
}
