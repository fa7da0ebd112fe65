#include "bench/run/passes.h"

#include <stdlib.h>

#include "base/progress.h"
#include "base/warnings.h"
#include "bench/run/convergence.h"
#include "bench/run/machine.h"
#include "bench/run/quality.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

/* A variant, with what its stored unit says of the problems of `set`. Free its `left_out`. */
static contender enter(workbench *bench, const variant *solver, const problem_set *set) {
    contender entry = {.variant = solver};
    judged_unit unit;
    if (!results_read_unit(&unit, bench->store, solver->quality_from, set->first)) {
        return entry;
    }
    entry.has_answer_hash = unit.count == set->count;
    entry.answer_hash = unit.answer_hash;
    size_t frames = (size_t)bench->scenario->frames;
    for (size_t clip_index = 0; clip_index < least_of(unit.count, set->count) / frames;
         clip_index++) {
        if (!clip_is_faulty(&unit.verdicts[clip_index * frames], frames)) {
            continue;
        }
        if (!entry.left_out && !(entry.left_out = calloc(set->count, sizeof(bool)))) {
            store_fail(bench->store, IKB_FAILED, "out of memory");
            break;
        }
        entry.left_out[clip_index] = true;
    }
    judged_unit_free(&unit);
    return entry;
}

/* ---- Convergence ---- */

static ikb_status trace_variant(workbench *bench, const variant *solver, const problem_set *set,
                                ikb_error *error) {
    contender entry = enter(bench, solver, set);
    trace found;
    ikb_status status =
        trace_convergence(&found, &bench->host, bench->judges, solver, set, entry.left_out, error);
    if (status == IKB_OK) {
        store_begin(bench->store);
        results_add_trace(bench->store, solver->id, &found);
        status = store_commit(bench->store, error);
    }
    trace_free(&found);
    free(entry.left_out);
    return status;
}

static ikb_status convergence_pass(workbench *bench, ikb_error *error) {
    const scenario *of = bench->scenario;
    problem_set set;
    TRY(unit_generate(&set, of, 0, trace_problem_count(of), error));
    progress_stage(bench->variants.count, "%s: tracing convergence", of->name);
    ikb_status status = IKB_OK;
    for (int i = 0; status == IKB_OK && i < bench->variants.count; i++) {
        const variant *each = &bench->variants.items[i];
        if (variant_needs_quality(each) && !results_have_trace(bench->store, each->id)) {
            status = trace_variant(bench, each, &set, error);
        }
        progress_advance(1);
    }
    problem_set_free(&set);
    return status;
}

/* ---- Timing ---- */

static void warn_of_timing(store *into, int64_t machine_id, const char *message) {
    if (results_add_warning(into, machine_id, message)) {
        progress_clear();
        warn_user("%s", message);
    }
}

static void write_timing(workbench *bench, const contender *entry, int64_t machine_id,
                         int64_t first_round) {
    const variant *solver = entry->variant;
    if (!entry->fault[0]) {
        results_add_timing(bench->store, solver->id, machine_id, first_round, &entry->timing);
    }
    if (entry->fault[0] || entry->timing.answers_match == MATCH_NO) {
        ikb_error note;
        error_set(&note, "%s: %s (%s, %s, threads %d) %s%s", bench->scenario->name, solver->solver,
                  variant_isa_name(solver), precision_name(solver->precision), solver->threads,
                  entry->fault[0] ? "has no timing: it " : "",
                  entry->fault[0] ? entry->fault
                                  : "gave other answers when timed than those that were judged");
        warn_of_timing(bench->store, machine_id, note.message);
    }
}

static void write_timings(workbench *bench, const contender *entries, int count,
                          const timing_warnings *warnings) {
    machine here = machine_describe();
    int64_t machine_id = results_add_machine(bench->store, &here);
    int64_t first_round = results_next_round(bench->store, bench->scenario_id);
    for (int i = 0; i < count; i++) {
        write_timing(bench, &entries[i], machine_id, first_round);
    }
    for (int i = 0; i < warnings->count; i++) {
        warn_of_timing(bench->store, machine_id, warnings->messages[i]);
    }
}

/* Ends the transaction in which a scenario's variants become done. */
static ikb_status commit_done(workbench *bench, ikb_error *error) {
    catalogue_finish_scenario(bench->store, bench->scenario_id);
    results_sum_hashes(bench->store, bench->scenario_id);
    return store_commit(bench->store, error);
}

static ikb_status time_entries(workbench *bench, contender *entries, const problem_set *set,
                               timing_settings settings, ikb_error *error) {
    int count = 0;
    int threads = 1;
    for (int i = 0; i < bench->variants.count; i++) {
        const variant *each = &bench->variants.items[i];
        if (!each->done && !each->skipped) {
            entries[count++] = enter(bench, each, set);
            threads = each->threads > threads ? each->threads : threads;
        }
    }
    progress_stage((double)count * settings.rounds, "%s: timing", bench->scenario->name);
    worker_stop(&bench->host);
    load_mark before = load_now();
    TRY(time_interleaved(entries, count, &bench->host, set, settings, error));
    worker_stop(&bench->host);
    timing_warnings warnings = machine_warnings(threads, before, load_now());
    store_begin(bench->store);
    write_timings(bench, entries, count, &warnings);
    return commit_done(bench, error);
}

/* Times the first unit of this shard. */
static ikb_status timing_pass(workbench *bench, timing_settings settings, ikb_error *error) {
    uint64_t first = bench->range.first;
    problem_set set;
    TRY(unit_generate(&set, bench->scenario, first,
                      unit_count(bench->scenario, first, bench->range), error));
    contender *entries = calloc((size_t)bench->variants.count, sizeof *entries);
    ikb_status status =
        entries ? time_entries(bench, entries, &set, settings, error) : FAIL_MEMORY(error);
    for (int i = 0; entries && i < bench->variants.count; i++) {
        variant_timing_free(&entries[i].timing);
        free(entries[i].left_out);
    }
    free(entries);
    problem_set_free(&set);
    return status;
}

static ikb_status run_passes(workbench *bench, const run_settings *settings, ikb_error *error) {
    TRY(worker_create(&bench->host, bench->scenario, settings->timeout, error));
    TRY(catalogue_load_variants(&bench->variants, bench->store, bench->scenario_id, error));
    TRY(jury_create(&bench->judges, bench->scenario, error));
    TRY(quality_pass(bench, error));
    if (settings->timing.rounds == 0 || bench->range.first == bench->range.end) {
        store_begin(bench->store);
        return commit_done(bench, error);
    }
    if (bench->range.first == 0) {
        TRY(convergence_pass(bench, error));
    }
    return timing_pass(bench, settings->timing, error);
}

ikb_status passes_finish(store *run, int64_t scenario_id, const scenario *of,
                         const run_settings *settings, ikb_error *error) {
    workbench bench = {run, of, scenario_id, shard_range(of, settings->part)};
    ikb_status status = run_passes(&bench, settings, error);
    progress_clear();
    jury_destroy(bench.judges);
    worker_destroy(&bench.host);
    variant_list_free(&bench.variants);
    return status;
}
