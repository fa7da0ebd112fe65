#include "bench/run/passes.h"

#include <stdlib.h>

#include "base/progress.h"
#include "base/warnings.h"
#include "bench/run/convergence.h"
#include "bench/run/machine.h"
#include "bench/run/quality.h"
#include "bench/store/verdict_cursor.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

/* Marks the clips of `set` that a variant's stored answers spoil. To free(); NULL if there are
 * none.
 */
static bool *spoiled_clips(workbench *bench, const variant *solver, const problem_set *set) {
    size_t frames = (size_t)bench->scenario->frames;
    bool *spoiled = NULL;
    verdict_cursor at =
        verdict_cursor_start(bench->store, solver->quality_from, (int64_t)set->first);
    while (verdict_cursor_next(&at) && (uint64_t)at.problem < set->first + set->count) {
        size_t row = (uint64_t)at.problem - set->first;
        if (answer_spoils_clip(at.verdict.outcome, at.verdict.position_error,
                               (row + 1) % frames == 0)) {
            spoiled = spoiled ? spoiled : NEW(NULL, bool, set->count / frames);
            spoiled[row / frames] = true;
        }
    }
    verdict_cursor_end(&at);
    return spoiled;
}

/* ---- Convergence ---- */

static ikb_status trace_variant(workbench *bench, const variant *solver, const problem_set *set,
                                ikb_error *error) {
    bool *left_out = spoiled_clips(bench, solver, set);
    trace found;
    ikb_status status = trace_convergence(&found, &bench->host, solver, set, left_out, error);
    if (status == IKB_OK) {
        store_begin(bench->store);
        results_add_trace(bench->store, solver->id, &found);
        status = store_commit(bench->store, error);
    }
    trace_free(&found);
    free(left_out);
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
        warn_user("%s", message);
    }
}

static void write_timing(workbench *bench, const timed_variant *entry, int64_t machine_id,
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

static void write_timings(workbench *bench, const timed_variant *entries, int count,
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

static ikb_status time_entries(workbench *bench, timed_variant *entries, const problem_set *set,
                               timing_settings settings, ikb_error *error) {
    int count = 0;
    int threads = 1;
    for (int i = 0; i < bench->variants.count; i++) {
        const variant *each = &bench->variants.items[i];
        if (!each->done && !each->skipped) {
            timed_variant *entry = &entries[count++];
            *entry = (timed_variant){.variant = each, .left_out = spoiled_clips(bench, each, set)};
            entry->has_answer_hash =
                results_answer_hash(&entry->answer_hash, bench->store, each->quality_from, set);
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
    timed_variant *entries = calloc((size_t)bench->variants.count, sizeof *entries);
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
    worker_destroy(&bench.host);
    variant_list_free(&bench.variants);
    return status;
}
