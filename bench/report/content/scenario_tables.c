#include "bench/report/content/tables.h"

#include "bench/report/content/findings.h"
#include "bench/report/data/timings.h"
#include "solvers/core/error.h"

void put_chosen_columns(table *self, const column_choice *columns, const variant_result *result) {
    for (; columns->column; columns++) {
        put_metric(self, metric_named(columns->column), columns->flags, result);
    }
}

void start_solver_row(table *self, const ranking *ranks, const variant_result *result) {
    table_row *row =
        table_add_row(self, leagues_are_named(ranks) ? league_name(result->league) : NULL);
    row->standing = result->standing;
    put_solver(self, result)->strong = result->standing == STANDING_WINNER;
}

table *solver_table(const ranking *ranks, const char *title, const char *caption,
                    const column_choice *columns) {
    table *self = table_create(ranks->scenario->run->memory, title, caption);
    for (int i = 0; i < ranks->shown.count; i++) {
        start_solver_row(self, ranks, ranks->shown.items[i]);
        put_chosen_columns(self, columns, ranks->shown.items[i]);
    }
    table_trim(self);
    return self;
}

table *outcomes_table(const ranking *ranks) {
    static const column_choice columns[] = {
        {"solved"},
        {"colliding", COLUMN_UNLESS_ZERO},
        {"unfinished"},
        {"saddle"},
        {"limit_trapped"},
        {"local_minimum"},
        {"undetermined"},
        {"unreachable", COLUMN_UNLESS_ZERO},
        {"invalid", COLUMN_UNLESS_ZERO},
        {"crashed", COLUMN_UNLESS_ZERO},
        {"incomplete", COLUMN_UNLESS_ZERO},
        {"known_reachable"},
        {"local_minimum_rate"},
        {"invalid_rate", COLUMN_UNLESS_ZERO | COLUMN_NO_INTERVAL},
        {"local_minima_unknown_reachability", COLUMN_UNLESS_ZERO},
        {NULL}};
    return solver_table(ranks, "Outcomes",
                        "The judge gives each answer one outcome. The local-minima rate is "
                        "limit-trapped plus local minimum, over the targets known to be "
                        "reachable. An invalid answer is never counted as trapped.",
                        columns);
}

table *accuracy_table(const ranking *ranks) {
    static const column_choice columns[] = {{"position_error_p50"},
                                            {"position_error_p99"},
                                            {"position_error_max"},
                                            {"rotation_error_p50", COLUMN_UNLESS_ZERO},
                                            {"rotation_error_p99", COLUMN_UNLESS_ZERO},
                                            {"excess_error_p50"},
                                            {"excess_error_p99"},
                                            {NULL}};
    return solver_table(ranks, "Errors",
                        "Percentiles over all problems of the worst goal's error. An invalid or "
                        "crashed answer counts as infinitely wrong.",
                        columns);
}

table *motion_table(const results *all, const ranking *ranks) {
    bool has_manipulability =
        ranks->shown.count > 0 &&
        !isnan(motion_figure_of(ranks->shown.items[0], "least_manipulability"));
    table *self = table_create(
        all->memory, "Motion",
        formatted(all->memory,
                  "Lower is better in every column%s. %s Any intervals are at 95%%, and "
                  "that of a share allows for unseen clips that go wholly wrong.",
                  has_manipulability ? " but manipulability" : "", motion_basis(ranks)));
    for (int i = 0; i < ranks->shown.count; i++) {
        int league = ranks->shown.items[i]->league;
        table_add_row(self, ranks->leagues[WHOLE_PATH].count > 0 ? league_name(league) : NULL);
        put_solver(self, ranks->shown.items[i]);
        for (int k = metric_count(all) - all->motion.count; k < metric_count(all); k++) {
            put_metric(self, metric_at(all, k), COLUMN_DETAILED_INTERVAL, ranks->shown.items[i]);
        }
    }
    table_trim(self);
    self->rows.count = self->columns.count > 1 ? self->rows.count : 0;
    return self;
}

table *trapped_joints_table(const ranking *ranks) {
    table *self = table_create(ranks->scenario->run->memory, "Trapping joints",
                               "The joints whose limits held back the most limit-trapped answers. "
                               "One answer may push on several.");
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *result = ranks->shown.items[i];
        text_list joints = {0};
        named_number_list held = store_read_trapped_joints(self->memory, &result->run->store,
                                                           result->variant.quality_from);
        for (int k = 0; k < held.count; k++) {
            APPEND(self->memory, joints,
                   formatted(self->memory, "%s (%s)", held.items[k].name,
                             quantity_text(self->memory, QUANTITY_COUNT, held.items[k].value)));
        }
        if (joints.count > 0) {
            table_add_row(self, NULL);
            put_solver(self, result);
            put_metric(self, metric_named("limit_trapped"), 0, result);
            put_text(self, "joints", "Joints", listed(self->memory, joints, 3));
        }
    }
    return self;
}

table *crashes_table(const scenario_result *scenario) {
    table *self = table_create(scenario->run->memory, "Crashes",
                               "The problems on which a solver crashed or hung, by number. "
                               "'ikbench explain' replays one.");
    for (int i = 0; i < scenario->variants.count; i++) {
        const variant_result *result = scenario->variants.items[i];
        crash_group_list crashes =
            store_read_crashes(self->memory, &result->run->store, result->variant.id);
        for (int k = 0; k < crashes.count; k++) {
            table_add_row(self, NULL);
            put_solver(self, result);
            put_text(self, "build", "Build", variant_build(result));
            put_text(self, "cause", "Cause", crashes.items[k].cause);
            put_number(self, (table_column){"count", "Problems", QUANTITY_COUNT},
                       crashes.items[k].count);
            put_text(self, "first_problems", "The first of them", crashes.items[k].first_problems);
        }
    }
    return self;
}

static void add_speed_row(table *self, const variant_result *result, bool name_machine) {
    static const column_choice columns[] = {{"solved_rate", COLUMN_NO_INTERVAL},
                                            {"ns_per_solve"},
                                            {"latency_ns_p50"},
                                            {"latency_ns_p99"},
                                            {"latency_ns_max"},
                                            {"lane_utilisation"},
                                            {"warm_up_ns"},
                                            {"call_overhead_ns"},
                                            {"overhead_share", COLUMN_DETAIL},
                                            {"cycles_per_solve", COLUMN_DETAIL},
                                            {"instructions_per_solve", COLUMN_DETAIL},
                                            {"setup_ns", COLUMN_DETAIL},
                                            {"workspace_bytes", COLUMN_DETAIL | COLUMN_UNLESS_ZERO},
                                            {"table_bytes", COLUMN_DETAIL | COLUMN_UNLESS_ZERO},
                                            {NULL}};
    table_add_row(self, NULL);
    put_solver(self, result);
    put_text(self, "build", "Build", variant_build(result));
    put_text(self, "cpu", "CPU", name_machine ? metric_text(metric_named("cpu"), result) : "");
    put_chosen_columns(self, columns, result);
}

table *speed_table(const scenario_result *scenario) {
    table *self = table_create(scenario->run->memory, "Every variant",
                               "Batch time is the median round, with the fastest and the slowest. "
                               "Latency is the time of one query on its own.");
    bool several = false;
    for (int i = 0; i < scenario->variants.count; i++) {
        const variant_result *result = scenario->variants.items[i];
        several = several || result->run->machines.count > 1 ||
                  (result->speed.machine && !timed_with_the_rest(result));
    }
    for (int i = 0; i < scenario->variants.count; i++) {
        const variant_result *result = scenario->variants.items[i];
        add_speed_row(self, result, several);
        for (int m = 0; m < result->run->machines.count; m++) {
            const stored_machine *machine = &result->run->machines.items[m];
            if (result->speed.machine && machine != result->speed.machine) {
                variant_result *elsewhere = NEW(self->memory, variant_result, 1);
                *elsewhere = *result;
                elsewhere->speed = timings_on(result, machine);
                if (elsewhere->speed.machine) {
                    add_speed_row(self, elsewhere, several);
                }
            }
        }
    }
    table_trim(self);
    return self;
}
