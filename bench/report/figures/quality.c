/* What became of the problems: outcomes, the spread of errors, and where the failures lie. */
#include "bench/report/data/verdicts.h"
#include "bench/report/figures/parts.h"

/* The outcomes of the descent darken with their gravity, so that they also read in grey. */
static const look outcome_looks[OUTCOME_COUNT] = {
    [OUTCOME_SOLVED] = {"#CFDFD9", .shape = CIRCLE + FILLED},
    [OUTCOME_UNFINISHED] = {"#E3A52B", .shape = CIRCLE + FILLED},
    [OUTCOME_SADDLE] = {"#CC6526", .shape = DIAMOND + FILLED},
    [OUTCOME_LIMIT_TRAPPED] = {"#A02B38", .shape = TRIANGLE + FILLED},
    [OUTCOME_LOCAL_MINIMUM] = {"#401449", .shape = SQUARE + FILLED},
    [OUTCOME_UNDETERMINED] = {"#2A6FB0", .shape = CIRCLE, .pattern = 4},
    [OUTCOME_UNREACHABLE] = {"#8B929B", .shape = PLUS, .pattern = 5},
    [OUTCOME_INVALID] = {"#1F4E79", .shape = CROSS, .pattern = 2},
    [OUTCOME_CRASHED] = {"#000000", .shape = STAR},
    [OUTCOME_INCOMPLETE] = {"#4E9A8A", .shape = SQUARE, .pattern = 6},
    [OUTCOME_COLLIDING] = {"#C2408F", .shape = DIAMOND, .pattern = 1}};

/* A solver that ignores limits is never trapped by one, so its invalid answers stand beside. */
static const char *minima_text(const variant_result *result) {
    arena *memory = result->run->memory;
    const char *rate = quantity_text(memory, QUANTITY_RATE, result->quality.local_minimum.value);
    double invalid = result->quality.invalid.value;
    return invalid > 0 ? formatted(memory, "%s (%s invalid)", rate,
                                   quantity_text(memory, QUANTITY_RATE, invalid))
                       : rate;
}

chart *outcomes_chart(const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    chart *self = chart_create(memory, "Outcomes",
                               "What the judge found for each answer. From an unfinished answer "
                               "the judge's own descent reaches the goals. "
                               "The local-minima rate counts those that are trapped, at a joint "
                               "limit or elsewhere, over the targets known to be reachable.");
    self->x = (axis){"Share of problems", QUANTITY_RATE, .most = 1};
    self->notes_heading = "Local minima";
    int *rows = NEW(memory, int, ranks->shown.count);
    double *filled = NEW(memory, double, ranks->shown.count);
    for (int i = 0; i < ranks->shown.count; i++) {
        rows[i] = add_solver_row(self, ranks, i, minima_text(ranks->shown.items[i]));
    }
    note_evidence(self, ranks->scenario, ranks->problems);
    note_missing(self, ranks, ranks->shown, "");
    for (int kind = 0; kind < OUTCOME_COUNT; kind++) {
        layer *bars = NULL;
        for (int i = 0; i < ranks->shown.count; i++) {
            const quality_result *quality = &ranks->shown.items[i]->quality;
            double share = quality->outcomes[kind] / quality->problems;
            if (share > 0) {
                bars = bars ? bars
                            : chart_add_series(self, MARK_BAR, outcome_looks[kind],
                                               outcome_name(kind));
                APPEND(memory, bars->points,
                       (chart_point){share, rows[i], filled[i], fmin(1, filled[i] + share)});
                filled[i] += share;
            }
        }
    }
    return self;
}

static const error_summary *errors_of(const ranking *ranks, const variant_result *result,
                                      bool rotation) {
    const quality_result *quality = &result->quality;
    return rotation                 ? &quality->rotation
           : ranks->by == BY_EXCESS ? &quality->excess
                                    : &quality->position;
}

/* From well below the tolerance to the largest finite error. */
static axis error_axis(const ranking *ranks, bool rotation) {
    const scenario_result *scenario = ranks->scenario;
    bool own = rotation && !(scenario->stored.tol_energy > 0) && scenario->stored.tol_rot > 0;
    double tolerance = own ? fmin(scenario->stored.tol_rot, M_PI) : position_tolerance(scenario);
    axis along = {rotation                 ? "Rotation error (rad)"
                  : ranks->by == BY_EXCESS ? "Position error beyond the least possible"
                                           : "Position error (rig units)",
                  QUANTITY_NUMBER,
                  .log = true,
                  .least = tolerance / 1000,
                  .most = 10 * tolerance,
                  .guide = tolerance,
                  .guide_label = "tolerance"};
    for (int i = 0; i < ranks->shown.count; i++) {
        const float *below = errors_of(ranks, ranks->shown.items[i], rotation)->share_below;
        int step = ERROR_STEPS - 1;
        while (step > 0 && below[step - 1] == below[step]) {
            step--;
        }
        along.most = fmax(along.most, 1.5 * error_step(step));
    }
    return along;
}

chart *accuracy_chart(const ranking *ranks, bool rotation) {
    arena *memory = ranks->scenario->run->memory;
    chart *self = chart_create(
        memory, rotation ? "Rotation accuracy" : "Accuracy",
        "The share of answers whose worst goal is within each error. Higher "
        "and further left is better. An iterative solver stops once it is within the tolerance.");
    if (rotation && !scenario_has_rotations(ranks->scenario)) {
        return self;
    }
    note_evidence(self, ranks->scenario, ranks->problems);
    note_missing(self, ranks, ranks->shown, "");
    self->x = error_axis(ranks, rotation);
    self->y = share_axis("Answers within this error");
    line_group_list groups = split_into_line_groups(memory, ranks->shown);
    for (int c = 0; c < groups.count; c++) {
        chart_add_group(self, groups.items[c].title);
        for (int i = 0; i < groups.items[c].variants.count; i++) {
            const variant_result *result = groups.items[c].variants.items[i];
            layer *line = chart_add_series(self, MARK_CURVE, solver_look(result), result->name);
            for (int step = 0; step < ERROR_STEPS; step++) {
                if (error_step(step) >= self->x.least && error_step(step) <= self->x.most) {
                    chart_add_point(self, line, error_step(step),
                                    errors_of(ranks, result, rotation)->share_below[step]);
                }
            }
        }
    }
    return self;
}

enum { MAPPED_PROBLEMS = 1000, MAPPED_SUCCESSES = 300 };

/* Turning every target about z into one half-plane keeps its distance from the first joint. */
static chart_point *read_targets(const scenario_result *scenario) {
    chart_point *places = NEW(scenario->run->memory, chart_point, MAPPED_PROBLEMS);
    for (int i = 0; i < MAPPED_PROBLEMS; i++) {
        places[i] = (chart_point){NAN, NAN, NAN, NAN};
    }
    stored_target_list targets = store_read_targets(scenario->run->memory, &scenario->run->store,
                                                    scenario->stored.id, MAPPED_PROBLEMS);
    for (int i = 0; i < targets.count; i++) {
        stored_target target = targets.items[i];
        places[target.problem].x = hypot(target.x, target.y);
        places[target.problem].y = target.z;
    }
    return places;
}

static bool is_failure(int kind) {
    return kind != OUTCOME_SOLVED && kind != OUTCOME_UNREACHABLE && kind != OUTCOME_COUNT;
}

/* False if it has no failure to show. */
static bool map_solver(chart *self, const variant_result *result, const chart_point *places,
                       bool occurs[OUTCOME_COUNT]) {
    const uint8_t *outcomes = verdicts_first_outcomes(result, MAPPED_PROBLEMS);
    bool fails = false;
    for (int i = 0; i < MAPPED_PROBLEMS; i++) {
        fails = fails || (is_failure(outcomes[i]) && !isnan(places[i].x));
    }
    if (!fails) {
        return false;
    }
    chart_add_panel(self, result->name);
    for (int kind = 0; kind < OUTCOME_COUNT; kind++) {
        look style = outcome_looks[kind];
        style.size = is_failure(kind) ? 0.6 : 0.45;
        layer *dots = chart_add_layer(self, MARK_POINTS, style, outcome_name(kind));
        for (int i = 0; i < MAPPED_PROBLEMS; i++) {
            if (outcomes[i] == kind &&
                (is_failure(kind) || dots->points.count < MAPPED_SUCCESSES)) {
                APPEND(self->memory, dots->points, places[i]);
                occurs[kind] = true;
            }
        }
    }
    return true;
}

chart *workspace_chart(const ranking *ranks) {
    chart *self =
        chart_create(ranks->scenario->run->memory, "Workspace",
                     "Where each solver fails among the first problems, over some of those that it "
                     "solves. The first goal's target is measured from the chain's first joint.");
    self->x = (axis){"Distance from the z axis", QUANTITY_NUMBER};
    self->y = (axis){"z", QUANTITY_NUMBER};
    self->panel_width = 72;
    self->aspect = 1.7;
    self->equal_scale = true;
    const chart_point *places = read_targets(ranks->scenario);
    bool occurs[OUTCOME_COUNT] = {false};
    variant_result_list mapped = {0};
    for (int i = 0; i < ranks->shown.count; i++) {
        if (map_solver(self, ranks->shown.items[i], places, occurs)) {
            APPEND(self->memory, mapped, ranks->shown.items[i]);
        }
    }
    int placed = 0;
    for (int i = 0; i < MAPPED_PROBLEMS; i++) {
        placed += !isnan(places[i].x);
    }
    note_evidence(self, ranks->scenario, fmin(placed, ranks->problems));
    note_missing(self, ranks, mapped, "with no failure among these");
    for (int kind = 0; kind < OUTCOME_COUNT; kind++) {
        if (occurs[kind]) {
            chart_add_legend(self, MARK_POINTS, outcome_looks[kind], outcome_name(kind));
        }
    }
    return self;
}
