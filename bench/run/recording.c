#include "bench/run/recording.h"

#include <stdlib.h>

#include "base/progress.h"
#include "bench/store/excerpts.h"
#include "scenarios/loader/clip_memory.h"
#include "scenarios/loader/whole_clip.h"
#include "solvers/core/error.h"

/* The report says so where it has only windows to go by. */
static bool fits_in_memory(const scenario *of, int frames) {
    scenario longer = *of;
    longer.frames = frames;
    ikb_error unused;
    return clip_check_memory(&longer, &unused) == IKB_OK;
}

static bool lacks_recording(const workbench *bench, const variant *each) {
    return variant_needs_quality(each) && !results_have_recording(bench->store, each->id);
}

static ikb_status score_recording(void *context, const problem_set *set, ikb_error *error) {
    workbench *whole = context;
    ikb_status status = IKB_OK;
    for (int i = 0; i < whole->variants.count && status == IKB_OK; i++) {
        const variant *each = &whole->variants.items[i];
        if (!lacks_recording(whole, each)) {
            continue;
        }
        judged_answers answers = {0};
        status = execute(&answers, &whole->host.executor, each, set, JUDGE_MOTION, error);
        if (status == IKB_OK) {
            store_begin(whole->store);
            results_add_recording(whole->store, each->id, answers.tallies);
            excerpts_add(whole->store, each->id, whole->scenario, set, &answers, true);
            status = store_commit(whole->store, error);
        }
        arena_free(answers.memory);
        progress_advance(1);
    }
    return status;
}

ikb_status recording_pass(workbench *bench, ikb_error *error) {
    int frames = character_recording_frames(bench->scenario);
    int lacking = 0;
    for (int i = 0; i < bench->variants.count; i++) {
        lacking += lacks_recording(bench, &bench->variants.items[i]);
    }
    if (lacking == 0 || bench->range.first > 0 || frames <= bench->scenario->frames ||
        !fits_in_memory(bench->scenario, frames)) {
        return IKB_OK;
    }
    progress_stage(lacking, "%s: following the whole recording", bench->scenario->name);
    scenario *one_clip = NULL;
    TRY(scenario_of_whole_clip(&one_clip, bench->scenario, false, UNIT_BYTES, error));
    workbench whole = {.store = bench->store, .scenario = one_clip, .variants = bench->variants};
    ikb_status status =
        worker_create(&whole.host, one_clip, bench->host.program, bench->host.timeout, error);
    if (status == IKB_OK) {
        status = problems_visit(one_clip, all_problems(one_clip), score_recording, &whole, error);
    }
    worker_destroy(&whole.host);
    scenario_destroy(one_clip);
    return status;
}
