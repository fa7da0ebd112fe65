/* Cost and solve rate against size or tightness, across the scenarios of a series. */
#include <stdlib.h>

#include "bench/report/data/timings.h"
#include "bench/report/figures/parts.h"

static double scaled_value(const variant_result *result, scaling_view view) {
    if (view == SCALING_SOLVED) {
        return result->quality.solved.value;
    }
    double ns = timed_with_the_rest(result) ? result->speed.ns.value : NAN;
    return view == SCALING_TIME ? ns : ns / result->quality.iterations_mean_all;
}

static int by_size(const void *left, const void *right) {
    double a = (*(variant_result *const *)left)->scenario->stored.series_value;
    double b = (*(variant_result *const *)right)->scenario->stored.series_value;
    return (a > b) - (a < b);
}

static bool same_line(const variant_result *a, const variant_result *b) {
    return a->look == b->look && a->league == b->league;
}

/* One variant for each solver, in the order of the leagues. */
static variant_result_list distinct_lines(arena *memory, variant_result_list members) {
    variant_result_list lines = {0};
    for (int league = 0; league < LEAGUES; league++) {
        for (int i = 0; i < members.count; i++) {
            bool wanted = members.items[i]->league == league;
            for (int k = 0; wanted && k < lines.count; k++) {
                wanted = !same_line(lines.items[k], members.items[i]);
            }
            if (wanted) {
                APPEND(memory, lines, members.items[i]);
            }
        }
    }
    return lines;
}

static void add_interval_band(chart *self, variant_result_list members,
                              const variant_result *solver) {
    layer *band = chart_add_layer(self, MARK_BAND, (look){solver_look(solver).colour, .size = 0.15},
                                  solver->family);
    for (int k = 0; k < members.count; k++) {
        const variant_result *each = members.items[k];
        estimate rate = each->quality.solved;
        if (same_line(each, solver) && !isnan(rate.low)) {
            APPEND(self->memory, band->points,
                   (chart_point){each->scenario->stored.series_value, rate.value, rate.low,
                                 rate.high, variant_build(each)});
        }
    }
}

static void add_lines(chart *self, variant_result_list members, scaling_view view) {
    line_group_list groups =
        split_into_line_groups(self->memory, distinct_lines(self->memory, members));
    for (int c = 0; c < groups.count; c++) {
        chart_add_group(self, groups.items[c].title);
        for (int i = 0; i < groups.items[c].variants.count; i++) {
            const variant_result *solver = groups.items[c].variants.items[i];
            if (view == SCALING_SOLVED && scenario_is_rung(solver->scenario)) {
                add_interval_band(self, members, solver);
            }
            layer *line = NULL;
            for (int k = 0; k < members.count; k++) {
                const variant_result *each = members.items[k];
                chart_point point = {each->scenario->stored.series_value, scaled_value(each, view),
                                     NAN, NAN, variant_build(each)};
                if (same_line(each, solver) && point_is_drawn(self, point)) {
                    line = line ? line
                                : chart_add_series(self, MARK_LINE, solver_look(solver),
                                                   solver->family);
                    APPEND(self->memory, line->points, point);
                }
            }
        }
    }
}

/* Solvers that the series ran or skipped, but whose lines lack some size or all. */
static text_list incomplete_lines(const results *all, const char *series,
                                  variant_result_list members, scaling_view view) {
    text_list names = {0};
    for (int s = 0; s < all->scenarios.count; s++) {
        const scenario_result *scenario = all->scenarios.items[s];
        for (int i = 0; scenario_in_series(scenario, series) && i < scenario->absent.count; i++) {
            text_intern(all->memory, &names, scenario->absent.items[i]->family);
        }
    }
    for (int i = 0; i < members.count; i++) {
        if (!isfinite(scaled_value(members.items[i], view))) {
            text_intern(all->memory, &names, members.items[i]->family);
        }
    }
    return names;
}

static void note_problems(chart *self, variant_result_list members, scaling_view view) {
    double fewest = INFINITY;
    double most = 0;
    for (int i = 0; i < members.count; i++) {
        const variant_result *each = members.items[i];
        double timed = each->speed.rounds.count > 0 ? each->speed.rounds.items[0].problems : NAN;
        double problems = view == SCALING_SOLVED ? each->quality.problems : timed;
        fewest = fmin(fewest, problems);
        most = fmax(most, problems);
    }
    const char *from = quantity_text(self->memory, QUANTITY_COUNT, fewest);
    APPEND(self->memory, self->footnotes,
           formatted(self->memory, "Each point rests on %s%s%s.", fewest < most ? from : "",
                     fewest < most ? " to " : "", evidence_text(members.items[0]->scenario, most)));
}

static void describe_ladder(chart *self, const scenario_result *tightest, scaling_view view) {
    self->x.label = "Gap around the known answer (rig units): tighter to the left";
    self->x.kind = QUANTITY_NUMBER;
    if (view == SCALING_SOLVED) {
        self->caption = "The solve rate at each gap, within each solver's own budget. Bands hold "
                        "95% intervals. Every target has a free answer.";
    }
    APPEND(self->memory, self->footnotes,
           formatted(self->memory, "Collision model, at the tightest gap: %s.",
                     tightest->stored.collision_model));
}

chart *scaling_chart(const results *all, const ranking *rankings, const char *series,
                     scaling_view view) {
    static const char *const texts[][2] = {
        {"Time per solve", "Batch time of each solver's ranked build, failures included. Read it "
                           "with the solve rate: giving up is fast."},
        {"Time per iteration", "Batch time over the mean iterations of all problems."},
        {"Solved", "The solve rate at each size, within each solver's own budget."}};
    chart *self = chart_create(all->memory, texts[view][0], texts[view][1]);
    variant_result_list members = {0};
    for (int s = 0; s < all->scenarios.count; s++) {
        const scenario_result *scenario = all->scenarios.items[s];
        if (scenario_in_series(scenario, series) && scenario->stored.series_value > 0) {
            self->x.label = formatted(all->memory, "Number of %s", scenario->stored.series_axis);
            APPEND(all->memory, self->x.ticks, scenario->stored.series_value);
            for (int i = 0; i < rankings[s].shown.count; i++) {
                APPEND(all->memory, members, rankings[s].shown.items[i]);
            }
        }
    }
    if (self->x.ticks.count < 2 || members.count == 0) {
        return self;
    }
    qsort(members.items, (size_t)members.count, sizeof(void *), by_size);
    sort_numbers(self->x.ticks.items, self->x.ticks.count);
    self->x.kind = QUANTITY_COUNT;
    self->x.log = true;
    self->y = view == SCALING_SOLVED ? share_axis(self->title)
                                     : (axis){self->title, QUANTITY_TIME, .log = true};
    add_lines(self, members, view);
    note_problems(self, members, view);
    const scenario_result *first = members.items[0]->scenario;
    if (scenario_is_rung(first) && first->stored.collision_model) {
        describe_ladder(self, first, view);
    }
    note_lacking(self, "at some sizes or at all", incomplete_lines(all, series, members, view));
    return self;
}
