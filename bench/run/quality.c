#include "bench/run/quality.h"

#include <inttypes.h>

#include "base/interrupts.h"
#include "base/progress.h"
#include "base/warnings.h"
#include "bench/store/verdict_cursor.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

bool variant_needs_quality(const variant *each) {
    return !each->done && !each->skipped && each->quality_from == each->id;
}

const bool *spoiled_clips(arena *memory, workbench *bench, const variant *solver,
                          const problem_set *set) {
    size_t frames = (size_t)bench->scenario->frames;
    bool *spoiled = NULL;
    verdict_cursor at =
        verdict_cursor_start(bench->store, solver->quality_from, (int64_t)set->first);
    while (verdict_cursor_next(&at) && (uint64_t)at.problem < set->first + set->count) {
        size_t row = (uint64_t)at.problem - set->first;
        if (answer_spoils_clip(at.verdict.outcome, at.verdict.position_error,
                               (row + 1) % frames == 0)) {
            spoiled = spoiled ? spoiled : NEW(memory, bool, set->count / frames);
            spoiled[row / frames] = true;
        }
    }
    verdict_cursor_end(&at);
    return spoiled;
}

static bool lacks_unit(workbench *bench, const variant *each, uint64_t first) {
    return variant_needs_quality(each) && !results_have_unit(bench->store, each->id, first);
}

static void warn_of_faults(const workbench *bench, const variant *solver,
                           const judged_answers *answers) {
    enum { MOST_NAMED = 3 };
    for (int i = 0; i < answers->faults.count && i < MOST_NAMED; i++) {
        const fault *each = &answers->faults.items[i];
        warn_user("%s: %s (%s, %s), problem %" PRIu64 ": %s", bench->scenario->name, solver->solver,
                  variant_isa_name(solver), precision_name(solver->precision), each->problem,
                  each->cause);
    }
    if (answers->faults.count > MOST_NAMED) {
        warn_user("%d more are in the `faults` table of results.db",
                  answers->faults.count - MOST_NAMED);
    }
}

static ikb_status do_unit(judged_answers *answers, workbench *bench, const variant *solver,
                          const problem_set *set, uint64_t problem_hash, ikb_error *error) {
    store *into = bench->store;
    TRY(execute(answers, &bench->host.executor, solver, set, JUDGE_MOTION, error));
    store_begin(into);
    results_add_unit(into, solver->id, bench->scenario, set, answers, problem_hash);
    if (set->first == 0) {
        results_add_sketch(into, solver->id, bench->scenario, set, answers->poses);
        results_set_lane_utilisation(into, solver->id, answers->lane_utilisation);
    }
    TRY(store_commit(into, error));
    warn_of_faults(bench, solver, answers);
    return IKB_OK;
}

/* Every solver gets the same problems, even one that is added a year later. */
static ikb_status check_problems(workbench *bench, const problem_set *set, uint64_t hash,
                                 ikb_error *error) {
    bool differs = results_problems_differ(bench->store, bench->scenario_id, set, hash);
    return differs ? FAIL(error, IKB_BAD_INPUT,
                          "%s: the problems from %" PRIu64 " on are not those that were stored; a "
                          "file that the scenario reads has changed",
                          bench->scenario->name, set->first)
                   : IKB_OK;
}

static ikb_status do_units(void *context, const problem_set *set, ikb_error *error) {
    workbench *bench = context;
    uint64_t hash = problems_hash(set, bench->scenario);
    TRY(check_problems(bench, set, hash, error));
    TRY(problems_settle_labels(set, bench->scenario, error));
    store_begin(bench->store);
    results_relabel(bench->store, bench->scenario_id, set);
    TRY(store_commit(bench->store, error));
    for (int i = 0; i < bench->variants.count; i++) {
        const variant *each = &bench->variants.items[i];
        if (lacks_unit(bench, each, set->first)) {
            judged_answers answers = {0};
            ikb_status status = do_unit(&answers, bench, each, set, hash, error);
            arena_free(answers.memory);
            TRY(status);
            progress_advance((double)set->count);
        }
    }
    return IKB_OK;
}

static int count_lacking(workbench *bench, uint64_t first) {
    int lacking = 0;
    for (int i = 0; i < bench->variants.count; i++) {
        lacking += lacks_unit(bench, &bench->variants.items[i], first);
    }
    return lacking;
}

ikb_status quality_pass(workbench *bench, ikb_error *error) {
    const scenario *of = bench->scenario;
    problem_range range = bench->range;
    uint64_t solves = 0;
    for (int i = 0; i < bench->variants.count; i++) {
        const variant *each = &bench->variants.items[i];
        if (variant_needs_quality(each)) {
            solves += range.end - range.first - results_problems_judged(bench->store, each->id);
        }
    }
    if (solves > 0) {
        progress_stage((double)solves, "%s: solving and judging", of->name);
    }
    for (uint64_t first = range.first; first < range.end; first += unit_size(of)) {
        TRY(interrupts_check(error));
        if (count_lacking(bench, first) > 0) {
            problem_range unit = {first, first + unit_count(of, first, range)};
            TRY(problems_visit(of, unit, do_units, bench, error));
        }
    }
    return store_check(bench->store, error);
}
