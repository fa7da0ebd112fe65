#include "bench/report/content/tables.h"

#include "bench/report/data/timings.h"
#include "solvers/core/error.h"

typedef struct column_choice {
    const char *column;
    int flags;
} column_choice;

static void put_chosen_columns(table *self, const column_choice *columns,
                               const variant_result *result) {
    for (; columns->column; columns++) {
        put_metric(self, metric_named(columns->column), columns->flags, result);
    }
}

table_cell *put_solver(table *self, const variant_result *result) {
    table_cell *cell = put_text(self, "solver", "Solver", result->name);
    cell->marked = result;
    return cell;
}

static void start_solver_row(table *self, const ranking *ranks, const variant_result *result) {
    int league = result->restarts ? WITH_RESTARTS : SINGLE_SEARCH;
    table_row *row =
        table_add_row(self, ranks->leagues[WITH_RESTARTS].count > 0 ? league_name(league) : NULL);
    row->winner =
        league_has_winner(ranks, league) && ranks->leagues[league].items[0].result == result;
    put_solver(self, result)->strong = row->winner;
}

static table *solver_table(const ranking *ranks, const char *title, const char *caption,
                           const column_choice *columns) {
    table *self = table_create(ranks->scenario->run->memory, title, caption);
    for (int i = 0; i < ranks->shown.count; i++) {
        start_solver_row(self, ranks, ranks->shown.items[i]);
        put_chosen_columns(self, columns, ranks->shown.items[i]);
    }
    table_trim(self);
    return self;
}

enum { SCALAR, SIMD, THREADED, EXTERNAL, BUILD_KINDS };

static int build_kind(const variant_result *result) {
    if (result->variant.external) {
        return EXTERNAL;
    }
    return result->variant.threads > 1                                 ? THREADED
           : strcmp(variant_isa_name(&result->variant), "scalar") == 0 ? SCALAR
                                                                       : SIMD;
}

/* The solver's fastest build of that kind in the same precision, or the ranked one itself. */
static const variant_result *sibling(const variant_result *ranked, int kind) {
    if (build_kind(ranked) == kind) {
        return ranked;
    }
    const variant_result *fastest = NULL;
    for (int i = 0; i < ranked->scenario->variants.count; i++) {
        const variant_result *each = ranked->scenario->variants.items[i];
        if (build_kind(each) == kind && timed_with_the_rest(each) &&
            strcmp(each->name, ranked->name) == 0 &&
            each->variant.precision == ranked->variant.precision &&
            (!fastest || each->speed.ns.value < fastest->speed.ns.value)) {
            fastest = each;
        }
    }
    return fastest;
}

static void put_times(table *self, const variant_result *ranked, bool by_kind) {
    static const table_column columns[BUILD_KINDS] = {
        {"scalar_ns", "Scalar", QUANTITY_TIME, 0, NULL, "Time per solve without SIMD."},
        {"simd_ns", "SIMD", QUANTITY_TIME, 0, NULL, "Time per solve with SIMD, on one thread."},
        {"threaded_ns", "Threaded", QUANTITY_TIME, 0, NULL, "Time per solve on several threads."},
        {"external_ns", "Own timing", QUANTITY_TIME, 0, NULL,
         "Time per solve, as given with the answers."}};
    if (!by_kind) {
        put_metric(self, metric_named("ns_per_solve"), COLUMN_NO_INTERVAL, ranked);
    }
    for (int kind = 0; by_kind && kind < BUILD_KINDS; kind++) {
        const variant_result *result = sibling(ranked, kind);
        put_number(self, columns[kind], result ? result->speed.ns.value : NAN)->strong =
            result == ranked && self->rows.items[self->rows.count - 1].winner;
    }
}

table *ranking_table(const ranking *ranks) {
    static const column_choice quality[] = {
        {"solved_rate"},
        {"local_minimum_rate", COLUMN_DETAILED_INTERVAL},
        {"wrong_claim_rate", COLUMN_DETAILED_INTERVAL | COLUMN_UNLESS_ZERO},
        {"iterations_mean", COLUMN_UNLESS_ZERO},
        {NULL}};
    static const column_choice latency[] = {
        {"latency_ns_p50", COLUMN_DETAIL}, {"latency_ns_p99", COLUMN_DETAIL}, {NULL}};
    variant_result_list variants = ranks->scenario->variants;
    bool by_kind = false;
    for (int i = 1; i < variants.count; i++) {
        by_kind = by_kind || build_kind(variants.items[i]) != build_kind(variants.items[0]);
    }
    table *self = table_create(
        ranks->scenario->run->memory, "Results",
        by_kind ? "Best first, each solver by the build named. Solve rates carry 95% intervals. "
                  "Scalar, SIMD and Threaded are times per solve in a batch, in that precision."
                : "Best first, each solver by the build named. Solve rates carry 95% intervals. "
                  "Times per solve are those of a batch, failures included.");
    for (int i = 0; i < ranks->shown.count; i++) {
        const variant_result *result = ranks->shown.items[i];
        start_solver_row(self, ranks, result);
        put_text(self, "build", "Build", variant_build(result));
        if (ranks->by_excess) {
            put_metric(self, metric_named("excess_error_p50"), 0, result);
            put_metric(self, metric_named("excess_error_p99"), 0, result);
        }
        put_chosen_columns(self, quality + (ranks->by_excess ? 1 : 0), result);
        put_times(self, result, by_kind);
        put_chosen_columns(self, latency, result);
    }
    table_trim(self);
    return self;
}

static const char *test_verdict(arena *memory, const placing *entry) {
    const char *rate = entry->only_it > entry->only_first ? "solves more" : "solves fewer";
    const char *time = entry->time_ratio.value > 1 ? "slower" : "faster";
    if (entry->solved_p < SIGNIFICANCE) {
        return time_differs(entry) ? formatted(memory, "%s, %s", rate, time) : rate;
    }
    if (!time_was_tested(entry)) {
        return "no detectable difference in solve rate";
    }
    return time_differs(entry) ? time : "no detectable difference";
}

static void put_tests(table *self, const placing *entry) {
    static const table_column columns[] = {
        {"only_it", "Only it", QUANTITY_COUNT, 0, NULL, "Problems that only this solver solved."},
        {"only_first", "Only the first", QUANTITY_COUNT, 0, NULL,
         "Problems that only the first solver solved."},
        {"solved_p", "p, solved", QUANTITY_PROBABILITY, 0, NULL, "Exact McNemar test."},
        {"time_ratio", "Time ratio", QUANTITY_RATIO, 0, NULL,
         "Its batch time over the first solver's, by a paired bootstrap over rounds."},
        {"time_p", "p, time", QUANTITY_PROBABILITY, 0, NULL, "From the same bootstrap."},
        {"latency_ratio", "Latency ratio", QUANTITY_RATIO, COLUMN_DETAIL, NULL,
         "The same for single queries, by a paired bootstrap over problems or whole clips."}};
    put_number(self, columns[0], entry->only_it);
    put_number(self, columns[1], entry->only_first);
    put_number(self, columns[2], entry->solved_p);
    put_estimate(self, columns[3], entry->time_ratio);
    put_number(self, columns[4], entry->time_p);
    put_estimate(self, columns[5], entry->latency_ratio);
    put_text(self, "verdict", "Verdict", test_verdict(self->memory, entry));
}

table *tests_table(const ranking *ranks) {
    table *self = table_create(ranks->scenario->run->memory, "Paired tests",
                               "Each solver against the first, on the same problems. Ratios carry "
                               "95% intervals, and p-values have Holm's correction.");
    for (int league = 0; league < LEAGUES; league++) {
        placing_list list = ranks->leagues[league];
        for (int i = 1; i < list.count; i++) {
            table_add_row(self, formatted(self->memory, "Against %s", list.items[0].result->name));
            put_solver(self, list.items[i].result);
            put_tests(self, &list.items[i]);
        }
    }
    table_trim(self);
    return self;
}

table *outcomes_table(const ranking *ranks) {
    static const column_choice columns[] = {
        {"solved"},
        {"unfinished"},
        {"saddle"},
        {"limit_trapped"},
        {"local_minimum"},
        {"undetermined"},
        {"unreachable", COLUMN_UNLESS_ZERO},
        {"invalid", COLUMN_UNLESS_ZERO},
        {"crashed", COLUMN_UNLESS_ZERO},
        {"local_minimum_rate"},
        {"local_minima_unknown_reachability", COLUMN_UNLESS_ZERO},
        {NULL}};
    return solver_table(ranks, "Outcomes",
                        "The judge gives each answer one outcome. The local-minima rate is "
                        "limit-trapped plus local minimum, over the problems not proved "
                        "unreachable.",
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
    table *self = table_create(all->memory, "Motion", "Lower is better in every column.");
    for (int i = 0; i < ranks->shown.count; i++) {
        table_add_row(self, NULL);
        put_solver(self, ranks->shown.items[i]);
        for (int k = metric_count(all) - all->motion.count; k < metric_count(all); k++) {
            put_metric(self, metric_at(all, k), 0, ranks->shown.items[i]);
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
