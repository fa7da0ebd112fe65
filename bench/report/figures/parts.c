#include "bench/report/figures/parts.h"

#include "bench/report/data/timings.h"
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
        int own = variants.items[first]->league;
        for (count = 1; first + count < variants.count; count++) {
            if (variants.items[first + count]->league != own) {
                break;
            }
        }
        int parts = (count + MOST_LINES - 1) / MOST_LINES;
        const char *league = league_name(own);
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
    bool has_others = ranks->leagues[result->league].count < ranks->shown.count;
    if (has_others && (index == 0 || ranks->shown.items[index - 1]->league != result->league)) {
        chart_add_row(self, (category){league_name(result->league), .heading = true});
    }
    return chart_add_row(self, (category){result->name, note});
}

void note_collision_model(chart *self, const scenario_result *scenario) {
    if (scenario->stored.collision_model) {
        APPEND(self->memory, self->footnotes, collision_model_sentence(scenario));
    }
}

void note_evidence(chart *self, const scenario_result *scenario, double problems) {
    const char *evidence = evidence_text(scenario, problems);
    APPEND(self->memory, self->footnotes,
           problems < scenario->stored.problems
               ? formatted(self->memory, "Rests on %s, of the scenario's %s.", evidence,
                           quantity_text(self->memory, QUANTITY_COUNT, scenario->stored.problems))
               : formatted(self->memory, "Rests on %s.", evidence));
    note_collision_model(self, scenario);
}

void note_sample(chart *self, const ranking *ranks, double fewest, double most) {
    arena *memory = self->memory;
    const char *range =
        fewest < most ? formatted(memory, "%s to ", quantity_text(memory, QUANTITY_COUNT, fewest))
                      : "";
    const char *rates = fewest < ranks->problems
                            ? formatted(memory, ", and solve rates on %s",
                                        evidence_text(ranks->scenario, ranks->problems))
                            : "";
    APPEND(memory, self->footnotes,
           formatted(memory, "Times rest on %s%s%s.", range, evidence_text(ranks->scenario, most),
                     rates));
    note_collision_model(self, ranks->scenario);
}

/* A few names at a time, since a text of over three lines is cut short. */
void note_lacking(chart *self, const char *reason, text_list names) {
    enum { AT_A_TIME = 6 };
    for (int first = 0; first < names.count; first += AT_A_TIME) {
        text_list some = {names.items + first, (int)fmin(AT_A_TIME, names.count - first)};
        APPEND(self->memory, self->footnotes,
               formatted(self->memory, "Not shown, %s: %s.", reason,
                         listed(self->memory, some, AT_A_TIME)));
    }
}

static text_list names_not_among(arena *memory, variant_result_list wanted,
                                 variant_result_list among) {
    text_list names = {0};
    for (int i = 0; i < wanted.count; i++) {
        bool found = false;
        for (int k = 0; k < among.count && !found; k++) {
            found = strcmp(wanted.items[i]->family, among.items[k]->family) == 0;
        }
        if (!found) {
            text_intern(memory, &names, wanted.items[i]->family);
        }
    }
    return names;
}

static void note_whole_paths(chart *self, variant_result_list drawn) {
    text_list names = {0};
    for (int i = 0; i < drawn.count; i++) {
        if (drawn.items[i]->league == WHOLE_PATH) {
            text_intern(self->memory, &names, drawn.items[i]->name);
        }
    }
    if (names.count > 0) {
        APPEND(self->memory, self->footnotes,
               formatted(self->memory, "Ranked apart, for seeing the whole path in advance: %s.",
                         listed(self->memory, names, 6)));
    }
}

void note_missing(chart *self, const ranking *ranks, variant_result_list drawn,
                  const char *reason) {
    note_whole_paths(self, drawn);
    note_lacking(self, reason, names_not_among(self->memory, ranks->shown, drawn));
    note_lacking(self, "skipped or not run",
                 names_not_among(self->memory, ranks->scenario->absent, ranks->shown));
}

variant_result_list timed_solvers(const ranking *ranks) {
    variant_result_list timed = {0};
    for (int i = 0; i < ranks->shown.count; i++) {
        if (timed_with_the_rest(ranks->shown.items[i])) {
            APPEND(ranks->scenario->run->memory, timed, ranks->shown.items[i]);
        }
    }
    return timed;
}

void note_timed(chart *self, const ranking *ranks) {
    variant_result_list timed = timed_solvers(ranks);
    double fewest = INFINITY;
    double most = 0;
    for (int i = 0; i < timed.count; i++) {
        fewest = fmin(fewest, timed.items[i]->speed.rounds.items[0].problems);
        most = fmax(most, timed.items[i]->speed.rounds.items[0].problems);
    }
    note_sample(self, ranks, fewest, most);
    note_missing(self, ranks, timed, "with no time that counts");
}

axis share_axis(const char *label) {
    return (axis){label, QUANTITY_RATE, .least = -0.02, .most = 1.025};
}
