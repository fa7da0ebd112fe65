#include "bench/run/passes.h"

#include "base/progress.h"
#include "bench/run/builds.h"
#include "bench/run/convergence.h"
#include "bench/run/recording.h"
#include "bench/run/timing_pass.h"

static ikb_status trace_variant(workbench *bench, const variant *solver, const problem_set *set,
                                ikb_error *error) {
    arena memory = {0};
    const bool *left_out = spoiled_clips(&memory, bench, solver, set);
    trace found;
    ikb_status status = trace_convergence(&found, &bench->host, solver, set, left_out, error);
    if (status == IKB_OK) {
        store_begin(bench->store);
        results_add_trace(bench->store, solver->id, &found);
        status = store_commit(bench->store, error);
    }
    trace_free(&found);
    arena_free(memory);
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
        if (variant_needs_quality(each) && !each->whole_path &&
            !results_have_trace(bench->store, each->id)) {
            status = trace_variant(bench, each, &set, error);
        }
        progress_advance(1);
    }
    problem_set_free(&set);
    return status;
}

static ikb_status judge_side(workbench *bench, const run_settings *settings, ikb_error *error) {
    const char *program = bench->side->program;
    TRY(worker_create(&bench->host, bench->scenario, program, settings->timeout, error));
    TRY(catalogue_load_variants(&bench->variants, bench->store, bench->scenario_id, error));
    TRY(program ? IKB_OK : builds_check_unfinished(bench->store, &bench->variants, error));
    TRY(quality_pass(bench, error));
    return recording_pass(bench, error);
}

static ikb_status run_passes(workbench *benches, int count, const run_settings *settings,
                             ikb_error *error) {
    for (int i = 0; i < count; i++) {
        TRY(judge_side(&benches[i], settings, error));
    }
    problem_range range = benches->range;
    if (settings->timing.rounds > 0 && range.first < range.end) {
        bool is_traced = range.first == 0 && benches->scenario->lists.most == 0;
        TRY(is_traced ? convergence_pass(benches, error) : IKB_OK);
        TRY(timing_pass(benches, count, settings->timing, error));
    }
    /* A plugin may have been rebuilt meanwhile, and loaded by a later worker. */
    TRY(builds_check_unfinished(benches->store, &benches->variants, error));
    for (workbench *bench = benches; bench < benches + count; bench++) {
        store_begin(bench->store);
        catalogue_finish_scenario(bench->store, bench->scenario_id);
        results_sum_hashes(bench->store, bench->scenario_id);
        TRY(store_commit(bench->store, error));
    }
    return IKB_OK;
}

ikb_status passes_finish(const run_side *ours, const run_side *other, const scenario *of,
                         const run_settings *settings, ikb_error *error) {
    const run_side *sides[] = {ours, other};
    int count = other ? 2 : 1;
    workbench benches[COUNT_OF(sides)];
    for (int i = 0; i < count; i++) {
        store *into = sides[i]->store;
        benches[i] = (workbench){sides[i], into, of, catalogue_scenario_id(into, of->name),
                                 shard_range(of, settings->part)};
    }
    ikb_status status = run_passes(benches, count, settings, error);
    progress_clear();
    for (int i = 0; i < count; i++) {
        worker_destroy(&benches[i].host);
        variant_list_free(&benches[i].variants);
    }
    return status;
}
