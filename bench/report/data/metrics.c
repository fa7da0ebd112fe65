#include "bench/report/data/metrics.h"

#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/registry.h"

/* A variant in the texts and numbers of a table. */
typedef struct variant_description {
    const char *solver, *isa, *precision, *options, *origin, *form, *standing, *untimed, *league;
    double iteration_budget;
    double threads, setup_ns, workspace_bytes, table_bytes;
} variant_description;

#define DESCRIBED(field) FROM_DESCRIPTION, offsetof(variant_description, field)
#define VARIANT(field) FROM_VARIANT, offsetof(variant_result, field)
#define ESTIMATE(field) FROM_ESTIMATE, offsetof(variant_result, field)
#define SCENARIO(field) FROM_SCENARIO, offsetof(scenario_result, stored.field)
#define TEXT QUANTITY_TEXT, NULL
#define COUNT QUANTITY_COUNT, NULL
#define NUMBER QUANTITY_NUMBER, NULL
#define RATE QUANTITY_RATE, NULL
#define TIME QUANTITY_TIME, NULL
#define BYTES QUANTITY_BYTES, NULL
#define LENGTH QUANTITY_NUMBER, "rig units"
#define ANGLE QUANTITY_NUMBER, "rad"

static const metric fixed[] = {
    {"scenario", "Scenario", TEXT, SCENARIO(name), "The scenario's name."},
    {"solver", "Solver", TEXT, DESCRIBED(solver), "The solver's spec, as typed."},
    {"isa", "Instruction set", TEXT, DESCRIBED(isa), "The instruction set that it was built for."},
    {"precision", "Precision", TEXT, DESCRIBED(precision), "f32 or f64."},
    {"threads", "Threads", COUNT, DESCRIBED(threads), "Threads that shared each batch."},
    {"problems", "Problems", COUNT, VARIANT(quality.problems), "Answers judged."},
    {"solved_rate", "Solved", RATE, ESTIMATE(quality.solved),
     "Answers within tolerance and the joint limits, and free of any collision, over all "
     "problems."},
    {"solved_attainable_rate", "Solved of attainable", RATE, ESTIMATE(quality.solved_attainable),
     "The same, over the problems not proved unreachable."},
    {"local_minimum_rate", "Local minima", RATE, ESTIMATE(quality.local_minimum),
     "Limit-trapped and local-minimum answers, over the targets known to be reachable."},
    {"local_minimum_at_limit_rate", "At a limit", RATE, VARIANT(quality.at_limit_rate),
     "The limit-trapped part of the local-minima rate."},
    {"local_minimum_interior_rate", "Elsewhere", RATE, VARIANT(quality.interior_rate),
     "The local-minimum part of the local-minima rate."},
    {"wrong_claim_rate", "Wrong claims", RATE, ESTIMATE(quality.wrong_claim),
     "Answers whose own claim of success or failure the judge contradicted, over all problems."},
    {"false_success_rate", "False successes", RATE, VARIANT(quality.false_success_rate),
     "The part of the wrong claims that claimed success."},
    {"iterations_mean", "Iterations", NUMBER, ESTIMATE(quality.iterations),
     "Mean over solved problems, counting every search."},
    {"iterations_mean_all", "Iterations, all", NUMBER, VARIANT(quality.iterations_mean_all),
     "Mean over solved and unsolved problems."},
    {"searches_mean", "Searches", NUMBER, VARIANT(quality.searches_mean),
     "Mean searches per problem, each problem counted up to 255."},
    {"position_error_p50", "Position error p50", LENGTH, VARIANT(quality.position.p50),
     "Median over all problems of the worst goal's distance from its target."},
    {"position_error_p90", "Position error p90", LENGTH, VARIANT(quality.position.p90),
     "Its 90th percentile."},
    {"position_error_p99", "Position error p99", LENGTH, VARIANT(quality.position.p99),
     "Its 99th percentile."},
    {"position_error_max", "Position error, worst", LENGTH, VARIANT(quality.position.worst),
     "Its largest value."},
    {"rotation_error_p50", "Rotation error p50", ANGLE, VARIANT(quality.rotation.p50),
     "Median over all problems of the worst goal's angle from its target."},
    {"rotation_error_p99", "Rotation error p99", ANGLE, VARIANT(quality.rotation.p99),
     "Its 99th percentile."},
    {"excess_error_p50", "Excess error p50", LENGTH, VARIANT(quality.excess.p50),
     "Median over unreachable targets of the position error beyond the least possible."},
    {"excess_error_p99", "Excess error p99", LENGTH, VARIANT(quality.excess.p99),
     "Its 99th percentile."},
    {"tol_pos", "Position tolerance", LENGTH, SCENARIO(tol_pos),
     "The largest error that solves any goal."},
    {"tol_rot", "Rotation tolerance", ANGLE, SCENARIO(tol_rot),
     "The largest angle that solves any goal."},
    {"tol_energy", "Energy tolerance", NUMBER, SCENARIO(tol_energy),
     "If above 0, the bound on (position error² + angle²) / 2 that replaces those two."},
    {"reach", "Reach", LENGTH, SCENARIO(reach), "The length of the rig's longest solved chain."},
    {"ns_per_solve", "Time per solve", TIME, ESTIMATE(speed.ns),
     "Wall time of a batch over its problems, failures and packing included: the median round, "
     "with the fastest and the slowest."},
    {"solves_per_second", "Solves per second", COUNT, VARIANT(speed.per_second),
     "The inverse of the time per solve."},
    {"timing_rounds", "Rounds", COUNT, VARIANT(speed.round_count), "Interleaved timing rounds."},
    {"cpu_ns_per_solve", "CPU time", TIME, VARIANT(speed.cpu_ns),
     "Processor time per solve, in the median round."},
    {"cycles_per_solve", "Cycles", COUNT, VARIANT(speed.cycles),
     "Per solve, from hardware counters where the kernel allows them."},
    {"instructions_per_solve", "Instructions", COUNT, VARIANT(speed.instructions),
     "Per solve, from the same counters."},
    {"latency_ns_p50", "Latency p50", TIME, VARIANT(speed.latency_p50),
     "Median time of one query on its own."},
    {"latency_ns_p99", "Latency p99", TIME, VARIANT(speed.latency_p99), "Its 99th percentile."},
    {"latency_ns_max", "Latency, worst", TIME, VARIANT(speed.latency_worst), "Its largest value."},
    {"latency_queries", "Queries", COUNT, VARIANT(speed.queries), "How many were timed singly."},
    {"lane_utilisation", "Lane use", RATE, VARIANT(lane_utilisation),
     "The share of SIMD lanes that held an unfinished problem, over all steps."},
    {"setup_ns", "Set-up", TIME, DESCRIBED(setup_ns), "Time to create the solver and its tables."},
    {"warm_up_ns", "Warm-up", TIME, VARIANT(speed.python.warm_up_ns),
     "Of a solver in Python: importing it once, and what each thread's first call with each size "
     "of batch took beyond a repetition. No other time counts it."},
    {"call_overhead_ns", "Overhead per call", TIME, VARIANT(speed.python.call_overhead_ns),
     "What ikbench adds to a call of a solver in Python: the mean over single queries, or on "
     "several threads, over batches. Its times include this."},
    {"overhead_share", "Overhead", RATE, VARIANT(speed.python.overhead_share),
     "The share of that solver's batch time which is ikbench's overhead."},
    {"workspace_bytes", "Workspace", BYTES, DESCRIBED(workspace_bytes), "Memory of one solver."},
    {"table_bytes", "Tables", BYTES, DESCRIBED(table_bytes), "Memory of precomputed pose tables."},
    {"timed_answers_match", "Timed answers match", COUNT, VARIANT(timed_answers_match),
     "1 if the timed pass returned the judged answers, and 0 if it did not."},
    {"solved", "Solved", COUNT, VARIANT(quality.outcomes[OUTCOME_SOLVED]),
     "Every goal is within tolerance, every joint within its limits, and nothing collides."},
    {"unfinished", "Unfinished", COUNT, VARIANT(quality.outcomes[OUTCOME_UNFINISHED]),
     "The judge's descent solves it: the solver was slow or stopped early, not trapped."},
    {"saddle", "Saddle", COUNT, VARIANT(quality.outcomes[OUTCOME_SADDLE]),
     "The descent stops where the error curves downward in some direction."},
    {"limit_trapped", "Limit-trapped", COUNT, VARIANT(quality.outcomes[OUTCOME_LIMIT_TRAPPED]),
     "The descent stops, pushing against a joint limit."},
    {"local_minimum", "Local minimum", COUNT, VARIANT(quality.outcomes[OUTCOME_LOCAL_MINIMUM]),
     "The descent stops anywhere else."},
    {"undetermined", "Undetermined", COUNT, VARIANT(quality.outcomes[OUTCOME_UNDETERMINED]),
     "The descent's budget ran out, or it met the goals in a pose that collides. On a reach map: "
     "any miss that is not proved unreachable."},
    {"unreachable", "Unreachable", COUNT, VARIANT(quality.outcomes[OUTCOME_UNREACHABLE]),
     "The least possible error is proved to exceed the tolerance."},
    {"invalid", "Invalid", COUNT, VARIANT(quality.outcomes[OUTCOME_INVALID]),
     "Not finite, or outside a joint limit."},
    {"crashed", "Crashed", COUNT, VARIANT(quality.outcomes[OUTCOME_CRASHED]),
     "The solver crashed or hung."},
    {"unknown_reachability", "Unknown reachability", COUNT, VARIANT(quality.unknown),
     "Targets neither known to be reachable nor proved unreachable, before any solver ran."},
    {"local_minima_unknown_reachability", "Minima at unknown targets", COUNT,
     VARIANT(quality.local_minima_unknown),
     "Local minima at such targets, where no solution may exist."},
    {"options", "Options", TEXT, DESCRIBED(options), "Every option's value, defaults included."},
    {"origin", "Origin", TEXT, DESCRIBED(origin),
     "built-in, plugin, or external for judged files."},
    {"cpu", "CPU", TEXT, FROM_MACHINE, offsetof(stored_machine, cpu), "Where it was timed."},
    {"run", "Run", TEXT, FROM_RUN, offsetof(run_result, name), "The run's folder."},
    {"label", "Solver", TEXT, VARIANT(name), "The solver's name in figures and tables."},
    {"form", "Form", TEXT, DESCRIBED(form),
     "textbook, enhanced (a paper's method with changes), own, or empty if it does not say."},
    {"standing", "Standing", TEXT, DESCRIBED(standing),
     "winner, tied (not separated from the best), or empty."},
    {"ranking", "Ranking", TEXT, DESCRIBED(league),
     "Whom it is ranked among: single-search, restarts, or whole-path for those that see ahead."},
    {"evidence_units", "Units of evidence", COUNT, VARIANT(quality.units),
     "What intervals and tests rest on: problems, or independent clips in tracking."},
    {"known_reachable", "Known reachable", COUNT, VARIANT(quality.reachable),
     "Targets for which a pose that the judge accepts was known beforehand."},
    {"invalid_rate", "Invalid", RATE, ESTIMATE(quality.invalid),
     "Answers that are not finite or break a limit, over all problems. They are never trapped."},
    {"miss_p50", "Error p50", QUANTITY_NUMBER, "tolerances", VARIANT(quality.miss.p50),
     "Median over all problems of the larger of the two errors, each over its tolerance."},
    {"miss_p99", "Error p99", QUANTITY_NUMBER, "tolerances", VARIANT(quality.miss.p99),
     "Its 99th percentile."},
    {"iteration_budget", "Budget", COUNT, DESCRIBED(iteration_budget),
     "The most iterations that one search may take."},
    {"untimed", "Untimed", TEXT, DESCRIBED(untimed), "Why the solver has no time that counts."},
    {"colliding", "Colliding", COUNT, VARIANT(quality.outcomes[OUTCOME_COLLIDING]),
     "Valid and within tolerance, but with a negative clearance."},
    {"colliding_rate", "Colliding", RATE, ESTIMATE(quality.colliding),
     "Those answers, over all problems. They are not solved."},
    {"clearance_p50", "Clearance p50", LENGTH, VARIANT(quality.clearance_p50),
     "Median over solved answers of the least signed distance, less any margin."},
    {"clearance_min", "Clearance, least", LENGTH, VARIANT(quality.clearance_min),
     "The least over solved and colliding answers: below 0, the deepest collision."},
    {"collision_model", "Collision model", TEXT, SCENARIO(collision_model),
     "The shapes, pairs and obstacles that were judged; empty without collisions."},
    {"incomplete", "Incomplete", COUNT, VARIANT(quality.outcomes[OUTCOME_INCOMPLETE]),
     "A list of solutions has no wrong entry, but lacks one that it needs."},
    {"list_completeness", "Completeness", RATE, ESTIMATE(lists.completeness),
     "Solutions that the lists hold, over those that complete lists would."},
    {"list_generating_rate", "Generating pose", RATE, ESTIMATE(lists.generating),
     "Lists that hold the pose that their target was made from, over those that need to."},
    {"list_wrong_rate", "Wrong entries", RATE, ESTIMATE(lists.wrong),
     "Entries of lists that the judge does not accept, over all entries."},
    {"list_duplicate_rate", "Duplicates", RATE, ESTIMATE(lists.duplicates),
     "Right entries that stand for the same solution as an earlier one, over all entries."},
    {"list_spread", "Spread", ANGLE, ESTIMATE(lists.spread),
     "Mean distance in joint space from a listed solution to its nearest neighbour in the list."},
    {"list_length_mean", "Entries", NUMBER, VARIANT(lists.length), "Mean length of a list."},
    {"list_needed_mean", "Needed", NUMBER, VARIANT(lists.needed),
     "Mean length of a complete list."},
};

int metric_count(const results *all) {
    return (int)COUNT_OF(fixed) + all->motion.count;
}

metric metric_at(const results *all, int index) {
    if (index < (int)COUNT_OF(fixed)) {
        return fixed[index];
    }
    size_t place = (size_t)index - COUNT_OF(fixed);
    motion_column motion = all->motion.items[place];
    return (metric){motion.name, motion.label, QUANTITY_NUMBER,  *motion.unit ? motion.unit : NULL,
                    FROM_MOTION, place,        motion.definition};
}

metric metric_named(const char *column) {
    for (size_t i = 0; i < COUNT_OF(fixed); i++) {
        if (strcmp(fixed[i].column, column) == 0) {
            return fixed[i];
        }
    }
    abort(); /* the names are the program's own */
}

static double known(double value) {
    return value > 0 ? value : NAN;
}

static variant_description describe(const variant_result *result) {
    static const char *const standings[] = {
        [STANDING_NONE] = "", [STANDING_TIED] = "tied", [STANDING_WINNER] = "winner"};
    static const char *const leagues[LEAGUES] = {"single-search", "restarts", "whole-path"};
    const variant *of = &result->variant;
    const char *origin = of->plugin ? "plugin" : "built-in";
    return (variant_description){.solver = of->solver,
                                 .isa = variant_isa_name(of),
                                 .precision = precision_name(of->precision),
                                 .options = of->options,
                                 .origin = of->external ? "external" : origin,
                                 .form = of->form,
                                 .standing = standings[result->standing],
                                 .league = leagues[result->league],
                                 .untimed = of->untimed,
                                 .iteration_budget = variant_option_number(result, "iterations"),
                                 .threads = of->threads,
                                 .setup_ns = known(of->setup_ns),
                                 .workspace_bytes = known((double)of->workspace_bytes),
                                 .table_bytes = known((double)of->table_bytes)};
}

/* The field may lie in `room`. */
static const void *field_of(variant_description *room, metric which, const variant_result *result) {
    const void *source = result;
    switch (which.source) {
    case FROM_MOTION:
        return &result->shown_motion[which.place].value;
    case FROM_DESCRIPTION:
        *room = describe(result);
        source = room;
        break;
    case FROM_SCENARIO:
        source = result->scenario;
        break;
    case FROM_MACHINE:
        source = result->speed.machine;
        break;
    case FROM_RUN:
        source = result->run;
        break;
    default:
        break;
    }
    return source ? (const char *)source + which.place : NULL;
}

bool metric_has_interval(metric which) {
    return which.source == FROM_ESTIMATE || which.source == FROM_MOTION;
}

estimate metric_value(metric which, const variant_result *result) {
    variant_description room;
    const void *field = field_of(&room, which, result);
    if (field && metric_has_interval(which)) {
        return *(const estimate *)field;
    }
    return (estimate){field ? *(const double *)field : NAN, NAN, NAN};
}

const char *metric_text(metric which, const variant_result *result) {
    variant_description room;
    const char *const *field = field_of(&room, which, result);
    return field && *field ? *field : "";
}
