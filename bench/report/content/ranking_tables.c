/* The ranking of a scenario, and the tests behind it. */
#include "bench/report/content/tables.h"

#include "bench/report/content/findings.h"
#include "bench/report/data/timings.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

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
            result == ranked && ranked->standing == STANDING_WINNER;
    }
}

static bool builds_differ(variant_result_list variants) {
    for (int i = 1; i < variants.count; i++) {
        if (build_kind(variants.items[i]) != build_kind(variants.items[0])) {
            return true;
        }
    }
    return false;
}

/* Among the solvers that have the option, and do not leave it at 0. */
static bool option_differs(variant_result_list variants, const char *key) {
    double least = NAN;
    double most = NAN;
    for (int i = 0; i < variants.count; i++) {
        double value = variant_option_number(variants.items[i], key);
        least = value > 0 ? fmin(least, value) : least;
        most = value > 0 ? fmax(most, value) : most;
    }
    return least < most;
}

static void put_budgets(table *self, const ranking *ranks, const variant_result *result) {
    static const table_column restarts = {.key = "restarts",
                                          .label = "Restarts",
                                          .kind = QUANTITY_COUNT,
                                          .definition =
                                              "The most searches that may follow the first."};
    if (option_differs(ranks->shown, "iterations")) {
        put_metric(self, metric_named("iteration_budget"), 0, result);
    }
    if (option_differs(ranks->shown, "restarts")) {
        put_number(self, restarts, variant_option_number(result, restarts.key));
    }
}

static void put_ranked_row(table *self, const ranking *ranks, const placing *entry) {
    static const column_choice leading[][4] = {
        [BY_SOLVING] = {{"solved_rate"}},
        [BY_EXCESS] = {{"excess_error_p50"}, {"excess_error_p99"}},
        [BY_MISS] = {{"miss_p50"}, {"miss_p99"}, {"solved_rate", COLUMN_DETAILED_INTERVAL}}};
    static const column_choice quality[] = {
        {"colliding_rate", COLUMN_DETAILED_INTERVAL},
        {"local_minimum_rate", COLUMN_DETAILED_INTERVAL},
        {"invalid_rate", COLUMN_DETAILED_INTERVAL | COLUMN_UNLESS_ZERO},
        {"wrong_claim_rate", COLUMN_DETAILED_INTERVAL | COLUMN_UNLESS_ZERO},
        {"iterations_mean", COLUMN_DETAILED_INTERVAL | COLUMN_UNLESS_ZERO},
        {NULL}};
    static const column_choice of_lists[] = {
        {"list_completeness", COLUMN_DETAILED_INTERVAL},
        {"list_wrong_rate", COLUMN_DETAILED_INTERVAL | COLUMN_UNLESS_ZERO},
        {"list_duplicate_rate", COLUMN_DETAILED_INTERVAL | COLUMN_UNLESS_ZERO},
        {"list_spread", COLUMN_DETAILED_INTERVAL},
        {"iterations_mean_all", COLUMN_UNLESS_ZERO},
        {NULL}};
    static const column_choice latency[] = {
        {"latency_ns_p50", COLUMN_DETAIL}, {"latency_ns_p99", COLUMN_DETAIL}, {NULL}};
    const variant_result *result = entry->result;
    start_solver_row(self, ranks, result);
    put_metric(self, metric_named("standing"), COLUMN_STANDING, result);
    put_text(self, "build", "Build", variant_build(result));
    put_chosen_columns(self, leading[ranks->by], result);
    if (scenario_has_lists(ranks->scenario)) {
        put_chosen_columns(self, of_lists, result);
    } else {
        put_chosen_columns(self, quality, result);
        put_budgets(self, ranks, result);
    }
    put_times(self, result, builds_differ(ranks->scenario->variants));
    put_chosen_columns(self, latency, result);
    put_text(self, "motion_fault", "Motion fault", entry->fault ? entry->fault->name : "");
}

static const char *ranking_caption(const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    text_list enhanced = {0};
    bool timed = false;
    for (int i = 0; i < ranks->shown.count; i++) {
        timed = timed || ranks->shown.items[i]->speed.rounds.count > 0;
        if (ranks->shown.items[i]->variant.departures) {
            APPEND(memory, enhanced, ranks->shown.items[i]->name);
        }
    }
    bool tracking = scenario_unit_span(ranks->scenario) > 1;
    const char *reading =
        "Each solver by the build named. A winner is separated by the tests from every other "
        "solver; tied solvers are not separated from the first. Iterations are the mean over "
        "solved problems.";
    const char *sentences[] = {
        reading,
        !tracking          ? "Intervals are at 95%."
        : ranks->units > 1 ? "Intervals are at 95%, over clips."
                           : "",
        !timed ? ""
        : builds_differ(ranks->scenario->variants)
            ? "Times per solve are those of a batch, for each kind of build in that precision."
            : "Times per solve are those of a batch, failures included.",
        enhanced.count > 0
            ? formatted(memory, "Not as published: %s.", listed(memory, enhanced, 12))
            : "",
        collision_model_sentence(ranks->scenario)};
    return joined(memory, (text_list){sentences, COUNT_OF(sentences)}, " ");
}

table *ranking_table(const ranking *ranks) {
    table *self = table_create(ranks->scenario->run->memory, "Results", ranking_caption(ranks));
    for (int league = 0; league < LEAGUES; league++) {
        for (int i = 0; i < ranks->leagues[league].count; i++) {
            put_ranked_row(self, ranks, &ranks->leagues[league].items[i]);
        }
    }
    table_trim(self);
    return self;
}

/* The precisions of a ratio's two sides, where they differ. */
static const char *precisions_text(const paired_test *test) {
    ikb_precision over = test->result->variant.precision;
    ikb_precision under = test->reference->variant.precision;
    return over == under || isnan(test->time_ratio.value)
               ? ""
               : formatted(test->result->run->memory, "%s over %s", precision_name(over),
                           precision_name(under));
}

static void put_test(table *self, const ranking *ranks, const paired_test *test) {
    static const table_column columns[] = {
        {"only_it", "It did better", QUANTITY_COUNT, 0, NULL,
         "Problems that only this solver solved, or in a ranking by error ended nearer on."},
        {"only_first", "It did worse", QUANTITY_COUNT, 0, NULL, "The same for the other solver."},
        {"solved_p", "p, quality", QUANTITY_PROBABILITY, 0, NULL,
         "Exact McNemar test, or in tracking a sign-flip test over clips."},
        {"ns", "Its time", QUANTITY_TIME, 0, NULL, "Per solve, in the rounds of the ratio."},
        {"first_ns", "The other's", QUANTITY_TIME, 0, NULL, "Per solve, in the same rounds."},
        {"time_ratio", "Time ratio", QUANTITY_RATIO, 0, NULL,
         "Its batch time over the other solver's, by a paired bootstrap over rounds."},
        {"time_p", "p, time", QUANTITY_PROBABILITY, 0, NULL, "From the same bootstrap."},
        {"latency_ratio", "Latency ratio", QUANTITY_RATIO, COLUMN_DETAIL, NULL,
         "Of the mean single query, by a paired bootstrap over problems or whole clips."}};
    put_solver(self, test->result);
    put_number(self, columns[0], test->quality.only_first);
    put_number(self, columns[1], test->quality.only_second);
    put_number(self, columns[2], test->quality.p);
    put_number(self, columns[3], test->ns);
    put_number(self, columns[4], test->reference_ns);
    put_estimate(self, columns[5], test->time_ratio);
    put_text(self, "precisions", "Precisions", precisions_text(test));
    put_number(self, columns[6], test->time_p);
    put_estimate(self, columns[7], test->latency_ratio);
    put_text(self, "verdict", "Verdict", test_verdict(ranks, test));
}

table *tests_table(const ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    table *self = table_create(memory, "Paired tests", "");
    text_list apart = {0};
    for (int i = 0; i < ranks->tests.count; i++) {
        const paired_test *test = ranks->tests.items[i];
        table_add_row(self, formatted(memory, "Against %s", test->reference->name));
        put_test(self, ranks, test);
        if (!test->same_rounds && !isnan(test->ns)) {
            APPEND(memory, apart, test->result->name);
        }
    }
    self->caption = formatted(
        memory,
        "Each solver against %s, on the same %s. The verdict is on the answers and the batch time, "
        "from p-values with Holm's correction. Ratios carry 95%% intervals, without it.%s",
        ranks->baseline ? "the baseline" : "the first of its ranking",
        evidence_text(ranks->scenario, ranks->problems),
        apart.count > 0 ? formatted(memory,
                                    " Timed in other rounds, so that the fastest batches are "
                                    "compared, with an allowance for drift: %s.",
                                    listed(memory, apart, 8))
                        : "");
    table_trim(self);
    return self;
}
