#include "bench/run/quality.h"

#include <inttypes.h>

#include "base/progress.h"
#include "base/warnings.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

bool variant_needs_quality(const variant *each) {
    return !each->done && !each->skipped && each->quality_from == each->id;
}

static bool lacks_unit(workbench *bench, const variant *each, uint64_t first) {
    return variant_needs_quality(each) && !results_have_unit(bench->store, each->id, first);
}

static void warn_of_faults(const workbench *bench, const variant *solver,
                           const fault_list *faults) {
    enum { MOST_NAMED = 3 };
    progress_clear();
    for (size_t i = 0; i < faults->count && i < MOST_NAMED; i++) {
        warn_user("%s: %s (%s, %s), problem %" PRIu64 ": %s", bench->scenario->name, solver->solver,
                  variant_isa_name(solver), precision_name(solver->precision),
                  faults->items[i].problem, faults->items[i].cause);
    }
    if (faults->count > MOST_NAMED) {
        warn_user("%zu more are in the `faults` table of results.db", faults->count - MOST_NAMED);
    }
}

static ikb_status commit_unit(workbench *bench, const variant *solver, const problem_set *set,
                              const answer_set *answers, const judged_unit *unit,
                              uint64_t problem_hash, ikb_error *error) {
    store *into = bench->store;
    store_begin(into);
    results_add_unit(into, solver->id, bench->scenario, unit, problem_hash);
    results_add_faults(into, solver->id, &answers->faults);
    if (set->first == 0) {
        results_add_sketch(into, solver->id, bench->scenario, set, answers->poses);
        results_set_lane_utilisation(into, solver->id, answers->lane_utilisation);
    }
    return store_commit(into, error);
}

static ikb_status do_unit(workbench *bench, const variant *solver, const problem_set *set,
                          uint64_t problem_hash, ikb_error *error) {
    answer_set answers;
    judged_unit unit = {0};
    ikb_status status = solve_posted(&answers, &bench->host, solver, error);
    if (status == IKB_OK) {
        status = jury_judge(&unit, bench->judges, set, answers.poses, answers.results,
                            &answers.faults, error);
    }
    if (status == IKB_OK) {
        status = commit_unit(bench, solver, set, &answers, &unit, problem_hash, error);
    }
    if (status == IKB_OK && answers.faults.count > 0) {
        warn_of_faults(bench, solver, &answers.faults);
    }
    judged_unit_free(&unit);
    answer_set_free(&answers);
    return status;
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

static ikb_status do_units(workbench *bench, const problem_set *set, ikb_error *error) {
    uint64_t hash = problems_hash(set, bench->scenario);
    TRY(check_problems(bench, set, hash, error));
    board_post(&bench->host.board, set, NULL);
    for (int i = 0; i < bench->variants.count; i++) {
        const variant *each = &bench->variants.items[i];
        if (lacks_unit(bench, each, set->first)) {
            TRY(do_unit(bench, each, set, hash, error));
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
    size_t solves = 0;
    for (uint64_t first = range.first; first < range.end; first += unit_size(of)) {
        solves += (size_t)count_lacking(bench, first) * unit_count(of, first, range);
    }
    if (solves > 0) {
        progress_stage((double)solves, "%s: solving and judging", of->name);
    }
    for (uint64_t first = range.first; first < range.end; first += unit_size(of)) {
        if (count_lacking(bench, first) > 0) {
            problem_set set;
            TRY(unit_generate(&set, of, first, unit_count(of, first, range), error));
            ikb_status status = do_units(bench, &set, error);
            problem_set_free(&set);
            TRY(status);
        }
    }
    return store_check(bench->store, error);
}
