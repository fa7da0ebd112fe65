/* Lists of solutions: how complete and how varied they are, against the time that they take. */
#include "bench/report/data/timings.h"
#include "bench/report/figures/parts.h"

static chart *against_time(const ranking *ranks, const char *title, const char *caption,
                           size_t place) {
    chart *self = chart_create(ranks->scenario->run->memory, title, caption);
    self->x = (axis){"Time per list", QUANTITY_TIME, .log = true};
    if (!scenario_has_lists(ranks->scenario)) {
        return self;
    }
    variant_result_list timed = timed_solvers(ranks);
    for (int i = 0; i < timed.count; i++) {
        const variant_result *result = timed.items[i];
        const estimate *figure = (const estimate *)((const char *)&result->lists + place);
        look style = solver_look(result);
        const char *name = formatted(self->memory, "%s (%s)", result->name, variant_build(result));
        layer *interval = chart_add_layer(self, MARK_LINE, (look){style.colour, .size = 0.7}, name);
        chart_add_point(self, interval, result->speed.ns.value, figure->low);
        chart_add_point(self, interval, result->speed.ns.value, figure->high);
        style.size = 1.3;
        chart_add_point(self, chart_add_series(self, MARK_POINTS, style, name),
                        result->speed.ns.value, figure->value);
    }
    note_timed(self, ranks);
    return self;
}

chart *completeness_chart(const ranking *ranks) {
    chart *self =
        against_time(ranks, "Completeness",
                     "The share of the needed solutions that the lists hold, with its 95% "
                     "interval. Up and to the left is better.",
                     offsetof(list_result, completeness));
    self->y = share_axis("Solutions listed");
    return self;
}

chart *spread_chart(const ranking *ranks) {
    chart *self = against_time(ranks, "Spread",
                               "The mean distance from a listed solution to its nearest neighbour, "
                               "with its 95% interval. Compare lists of the same length.",
                               offsetof(list_result, spread));
    self->y = (axis){"Spread (rad)", QUANTITY_NUMBER};
    return self;
}
