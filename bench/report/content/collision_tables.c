/* The tables of scenarios with collisions. */
#include "bench/report/content/tables.h"

#include "bench/report/data/groups.h"

table *clearance_table(const ranking *ranks) {
    static const column_choice columns[] = {{"solved_rate"},   {"colliding_rate"},
                                            {"clearance_p50"}, {"clearance_min"},
                                            {"searches_mean"}, {NULL}};
    const char *model = ranks->scenario->stored.collision_model;
    arena *memory = ranks->scenario->run->memory;
    if (!model) {
        return table_create(memory, "", "");
    }
    return solver_table(
        ranks, "Collisions",
        formatted(memory,
                  "A colliding answer meets its goals, and is not solved. Clearance "
                  "is the least signed distance, less any margin. %s",
                  collision_model_sentence(ranks->scenario)),
        columns);
}

table *groups_table(const ranking *ranks) {
    const scenario_result *scenario = ranks->scenario;
    arena *memory = scenario->run->memory;
    text_list names = scenario->groups.names;
    table *self = table_create(
        memory, "By group",
        formatted(memory, "Intervals are at 95%%. Iterations are the mean over solved problems. %s",
                  collision_model_sentence(scenario)));
    const group_result **found = NEW(memory, const group_result *, ranks->shown.count);
    for (int i = 0; i < ranks->shown.count; i++) {
        found[i] = results_by_group(ranks->shown.items[i]);
    }
    for (int group = 0; group < names.count; group++) {
        for (int i = 0; i < ranks->shown.count; i++) {
            const group_result *each = &found[i][group];
            if (each->problems == 0) {
                continue;
            }
            table_add_row(self, NULL);
            put_text(self, "group", "Group", names.items[group]);
            put_solver(self, ranks->shown.items[i]);
            put_number(self, (table_column){"problems", "Problems", QUANTITY_COUNT},
                       each->problems);
            put_estimate(self, (table_column){"solved_rate", "Solved", QUANTITY_RATE},
                         each->solved);
            put_number(self, (table_column){"colliding", "Colliding", QUANTITY_COUNT},
                       each->colliding);
            put_number(self, (table_column){"iterations_mean", "Iterations", QUANTITY_NUMBER},
                       each->iterations);
        }
    }
    return self;
}
