/* The solve rate in each group of a scenario's problems. */
#include "bench/report/data/groups.h"

#include "bench/report/figures/parts.h"

enum { MOST_MARKS = 120 }; /* past which the table must do */

static void add_estimate(chart *self, const variant_result *result, chart_point point) {
    look style = solver_look(result);
    layer *span = chart_add_layer(self, MARK_SPAN, (look){style.colour}, result->name);
    layer *dot = chart_add_layer(self, MARK_POINTS, style, result->name);
    APPEND(self->memory, span->points, point);
    APPEND(self->memory, dot->points, point);
}

chart *groups_chart(const ranking *ranks) {
    const scenario_result *scenario = ranks->scenario;
    text_list names = scenario->groups.names;
    chart *self = chart_create(scenario->run->memory, "Solved, by group",
                               "The solve rate in each group of problems, with its 95% interval.");
    if (names.count * ranks->shown.count > MOST_MARKS) {
        return self;
    }
    self->x = share_axis("Solved");
    self->notes_heading = "Solved";
    const group_result **found = NEW(self->memory, const group_result *, ranks->shown.count);
    for (int i = 0; i < ranks->shown.count; i++) {
        found[i] = results_by_group(ranks->shown.items[i]);
    }
    for (int group = 0; group < names.count; group++) {
        double problems = 0;
        for (int i = 0; i < ranks->shown.count; i++) {
            problems = fmax(problems, found[i][group].problems);
        }
        if (problems > 0) {
            const char *heading = formatted(self->memory, "%s (%s)", names.items[group],
                                            quantity_text(self->memory, QUANTITY_COUNT, problems));
            chart_add_row(self, (category){heading, .heading = true});
        }
        for (int i = 0; problems > 0 && i < ranks->shown.count; i++) {
            const variant_result *result = ranks->shown.items[i];
            estimate rate = found[i][group].solved;
            int row = chart_add_row(
                self,
                (category){result->name, quantity_text(self->memory, QUANTITY_RATE, rate.value)});
            chart_point point = {rate.value, row, rate.low, rate.high, names.items[group]};
            add_estimate(self, result, point);
        }
    }
    note_evidence(self, scenario, ranks->problems);
    note_missing(self, ranks, ranks->shown, "");
    return self;
}
