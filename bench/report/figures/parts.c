#include "bench/report/figures/parts.h"

#include "solvers/core/error.h"

look solver_look(const variant_result *result) {
    return numbered_look(result->look);
}

look build_look(arena *memory, text_list *seen, const char *isa, const char *precision,
                double threads) {
    static const int shapes[] = {CIRCLE, SQUARE, TRIANGLE, DIAMOND, WEDGE, PENTAGON};
    int index = text_intern(memory, seen, formatted(memory, "%s %g", isa, threads));
    int lap = index / (int)COUNT_OF(shapes);
    int shape = shapes[(size_t)index % COUNT_OF(shapes)];
    return (look){SOFT_INK, .shape = shape + (strcmp(precision, "f32") == 0 ? FILLED : 0),
                  .size = 1.1 + 0.5 * lap};
}

line_group_list split_into_line_groups(arena *memory, variant_result_list variants) {
    enum { MOST_LINES = 8 };
    line_group_list groups = {0};
    if (variants.count <= MOST_LINES) {
        APPEND(memory, groups, (line_group){NULL, variants});
        return groups;
    }
    for (int first = 0, count = 0; first < variants.count; first += count) {
        bool restarts = variants.items[first]->restarts;
        for (count = 1; first + count < variants.count; count++) {
            if (variants.items[first + count]->restarts != restarts) {
                break;
            }
        }
        int parts = (count + MOST_LINES - 1) / MOST_LINES;
        const char *league = league_name(restarts ? WITH_RESTARTS : SINGLE_SEARCH);
        for (int part = 0; part < parts; part++) {
            int from = count * part / parts;
            int to = count * (part + 1) / parts;
            APPEND(memory, groups,
                   (line_group){parts > 1
                                    ? formatted(memory, "%s, %d of %d", league, part + 1, parts)
                                    : league,
                                {variants.items + first + from, to - from}});
        }
    }
    return groups;
}

int add_solver_row(chart *self, const ranking *ranks, int index, const char *note) {
    const variant_result *result = ranks->shown.items[index];
    bool both = ranks->leagues[SINGLE_SEARCH].count > 0 && ranks->leagues[WITH_RESTARTS].count > 0;
    if (both && (index == 0 || ranks->shown.items[index - 1]->restarts != result->restarts)) {
        chart_add_row(self,
                      (category){league_name(result->restarts ? WITH_RESTARTS : SINGLE_SEARCH),
                                 .heading = true});
    }
    return chart_add_row(self, (category){result->name, note});
}

axis share_axis(const char *label) {
    return (axis){label, QUANTITY_RATE, .least = -0.02, .most = 1.025};
}

double position_tolerance(const scenario_result *scenario) {
    double tolerance = scenario->stored.tol_energy > 0 ? sqrt(2 * scenario->stored.tol_energy)
                                                       : scenario->stored.tol_pos;
    return tolerance > 0 && isfinite(tolerance) ? tolerance : 1e-9;
}
