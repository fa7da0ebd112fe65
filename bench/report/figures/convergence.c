/* Figures of the traces: the first problems, solved again at growing budgets. */
#include "bench/report/figures/parts.h"
#include "bench/store/records.h"

enum { P10, P25, P50, P75, P90, LEVELS };
enum { RUNGS = 3 };
static const double ladder[RUNGS] = {100, 10, 1};

typedef struct step_summary {
    double budget, ns;
    int problems;
    double error[LEVELS]; /* of position */
    double solved[RUNGS];
} step_summary;

typedef LIST(step_summary) trace_summary;

static bool within(const scenario_result *scenario, stored_sample sample, double factor) {
    if (factor == 1 || sample.solved || !sample.valid || sample.collides) {
        return sample.solved;
    }
    if (scenario->stored.tol_energy > 0) {
        return hypotf(sample.position_error, sample.rotation_error) <
               factor * position_tolerance(scenario);
    }
    return sample.position_error <= factor * scenario->stored.tol_pos &&
           sample.rotation_error <= factor * scenario->stored.tol_rot;
}

/* Errors far below the tolerance, which may be 0, are drawn at the floor of the axis. */
static double error_floor(const scenario_result *scenario) {
    return position_tolerance(scenario) / 100;
}

static step_summary summarise_step(const scenario_result *scenario,
                                   const stored_trace_step *stored) {
    static const double shares[LEVELS] = {0.1, 0.25, 0.5, 0.75, 0.9};
    step_summary step = {stored->budget, stored->ns_per_solve, stored->sample_count};
    int count = stored->sample_count;
    arena scratch = {0};
    double *errors = NEW(&scratch, double, count);
    for (int i = 0; i < count; i++) {
        stored_sample sample = stored->samples[i];
        errors[i] = sample.valid && !isnan(sample.position_error)
                        ? fmax(sample.position_error, error_floor(scenario))
                        : INFINITY;
        for (int rung = 0; rung < RUNGS; rung++) {
            step.solved[rung] += within(scenario, sample, ladder[rung]) / (double)count;
        }
    }
    sort_numbers(errors, count);
    for (int level = 0; level < LEVELS; level++) {
        step.error[level] = sorted_percentile(errors, count, shares[level]);
    }
    arena_free(scratch);
    return step;
}

static trace_summary read_trace(const variant_result *result) {
    trace_summary steps = {0};
    arena scratch = {0};
    stored_trace stored =
        store_read_trace(&scratch, &result->run->store, result->variant.quality_from);
    for (int i = 0; i < stored.count; i++) {
        APPEND(result->run->memory, steps, summarise_step(result->scenario, &stored.items[i]));
    }
    arena_free(scratch);
    for (int i = 0; result->variant.untimed && i < steps.count; i++) {
        steps.items[i].ns = NAN;
    }
    /* A larger budget costs no less, so a time above a later one is noise. */
    for (int i = steps.count - 2; i >= 0; i--) {
        steps.items[i].ns = fmin(steps.items[i].ns, steps.items[i + 1].ns);
    }
    return steps;
}

/* Once the median is solved, more budget only stretches the line along the tolerance. */
static void add_median(chart *self, const variant_result *result, trace_summary steps,
                       bool by_time) {
    if (by_time && result->variant.untimed) {
        return;
    }
    layer *line = chart_add_series(self, MARK_LINE, solver_look(result), result->name);
    int last = steps.count - 1;
    while (last > 0 && steps.items[last - 1].error[P50] == steps.items[last].error[P50] &&
           steps.items[last - 1].solved[RUNGS - 1] > 0.5) {
        last--;
    }
    for (int i = 0; i <= last; i++) {
        step_summary step = steps.items[i];
        chart_add_point(self, line, by_time ? step.ns : step.budget, step.error[P50]);
    }
}

static void add_bands(chart *self, const variant_result *result, trace_summary steps) {
    static const char *const names[] = {"10th to 90th percentile", "25th to 75th"};
    look style = {solver_look(result).colour};
    chart_add_panel(self, result->name);
    for (int band = 0; band < 2; band++) {
        chart_add_legend(self, MARK_BAND, (look){SOFT_INK, .size = 0.2 + 0.24 * band}, names[band]);
        layer *area = chart_add_layer(self, MARK_BAND,
                                      (look){style.colour, .size = 0.2 + 0.1 * band}, names[band]);
        for (int i = 0; i < steps.count; i++) {
            const double *error = steps.items[i].error;
            double high = error[P90 - band];
            APPEND(self->memory, area->points,
                   (chart_point){isfinite(high) ? steps.items[i].budget : NAN, error[P50],
                                 error[P10 + band], high});
        }
    }
    chart_add_legend(self, MARK_LINE, (look){SOFT_INK}, "median");
    chart_add_legend(self, MARK_LINE, guide_look, "tolerance");
    layer *line = chart_add_layer(self, MARK_LINE, style, "median");
    for (int i = 0; i < steps.count; i++) {
        chart_add_point(self, line, steps.items[i].budget, steps.items[i].error[P50]);
    }
}

static void add_ladder(chart *self, line_group members, const trace_summary *traces) {
    for (int rung = 0; rung < RUNGS; rung++) {
        chart_add_panel(self, ladder[rung] > 1
                                  ? formatted(self->memory, "%g × tolerance", ladder[rung])
                                  : "Tolerance");
        for (int i = 0; i < members.variants.count; i++) {
            const variant_result *result = members.variants.items[i];
            if (result->variant.untimed) {
                continue;
            }
            look style = solver_look(result);
            style.size = 0.8;
            layer *line = chart_add_series(self, MARK_LINE, style, result->name);
            int k = 0; /* of the budgets that solve nothing, the last is enough */
            while (k + 1 < traces[i].count && traces[i].items[k + 1].solved[rung] == 0) {
                k++;
            }
            for (; k < traces[i].count; k++) {
                chart_add_point(self, line, traces[i].items[k].ns, traces[i].items[k].solved[rung]);
            }
        }
    }
}

static void create_charts(chart *charts[CONVERGENCE_VIEWS], const scenario_result *scenario) {
    static const char *const texts[CONVERGENCE_VIEWS][2] = {
        {"Convergence by iterations",
         "The first problems, solved again with growing budgets. One solver's iteration may cost "
         "many of another's: see the convergence by time."},
        {"Convergence by time", "The first problems, solved again with growing budgets, against "
                                "the mean time that each budget took in a batch."},
        {"Convergence bands", "The spread of the error over the first problems, at each budget."},
        {"Tolerance ladder", "The share of the first problems solved against the mean time spent, "
                             "at the scenario's tolerance and at two looser ones."}};
    for (int view = 0; view < CONVERGENCE_VIEWS; view++) {
        chart *self = charts[view] =
            chart_create(scenario->run->memory, texts[view][0], texts[view][1]);
        self->x = view == BY_TIME || view == BY_TOLERANCE
                      ? (axis){"Time per problem", QUANTITY_TIME, .log = true}
                      : (axis){"Iteration budget", QUANTITY_COUNT, .log = true};
        self->y =
            (axis){view == WITH_BANDS ? "Position error" : "Median position error", QUANTITY_NUMBER,
                   .log = true, .guide = position_tolerance(scenario), .guide_label = "tolerance"};
    }
    charts[BY_TOLERANCE]->y = share_axis("Solved");
    charts[BY_TOLERANCE]->panel_width = 120;
    charts[BY_TOLERANCE]->aspect = 0.9;
    charts[WITH_BANDS]->panel_width = 74;
    charts[WITH_BANDS]->y.guide_label = "";
}

static void add_footnotes(chart *charts[CONVERGENCE_VIEWS], const ranking *ranks,
                          variant_result_list traced, const trace_summary *traces) {
    for (int view = 0; view < CONVERGENCE_VIEWS; view++) {
        chart *self = charts[view];
        bool by_time = view == BY_TIME || view == BY_TOLERANCE;
        double problems = ranks->problems;
        text_list left_out = {0};
        for (int i = 0; i < traced.count; i++) {
            problems = fmin(problems, traces[i].items[0].problems);
            if (by_time ? traced.items[i]->variant.untimed != NULL : traces[i].count < 2) {
                APPEND(self->memory, left_out, traced.items[i]->name);
            }
        }
        note_evidence(self, ranks->scenario, problems);
        note_lacking(self, by_time ? "with no time that counts" : "with no budget to vary",
                     left_out);
        note_missing(self, ranks, traced, "not traced at growing budgets");
    }
}

void convergence_charts(chart *charts[CONVERGENCE_VIEWS], const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    create_charts(charts, ranks->scenario);
    variant_result_list traced = {0};
    trace_summary *traces = NEW(memory, trace_summary, ranks->shown.count);
    for (int i = 0; i < ranks->shown.count; i++) {
        traces[traced.count] = read_trace(ranks->shown.items[i]);
        if (traces[traced.count].count > 0) {
            APPEND(memory, traced, ranks->shown.items[i]);
        }
    }
    add_footnotes(charts, ranks, traced, traces);
    line_group_list groups = split_into_line_groups(memory, traced);
    for (int c = 0; c < groups.count; c++) {
        line_group members = groups.items[c];
        chart_add_group(charts[BY_ITERATIONS], members.title);
        chart_add_group(charts[BY_TIME], members.title);
        for (int i = 0; i < members.variants.count; i++) {
            add_median(charts[BY_TIME], members.variants.items[i], traces[i], true);
            if (traces[i].count > 1) {
                add_median(charts[BY_ITERATIONS], members.variants.items[i], traces[i], false);
                add_bands(charts[WITH_BANDS], members.variants.items[i], traces[i]);
            }
        }
        if (ranks->by == BY_SOLVING) {
            chart_add_group(charts[BY_TOLERANCE], members.title);
            add_ladder(charts[BY_TOLERANCE], members, traces);
        }
        traces += members.variants.count;
    }
}
