#include "bench/run/recording.h"

#include <stdlib.h>

#include "base/progress.h"
#include "bench/store/excerpts.h"
#include "scenarios/loader/clip_memory.h"
#include "scenarios/settings/document.h"
#include "solvers/core/error.h"

/* The report says so where it has only windows to go by. */
static bool fits_in_memory(const scenario *of, int frames) {
    scenario longer = *of;
    longer.frames = frames;
    ikb_error unused;
    return clip_check_memory(&longer, &unused) == IKB_OK;
}

static void put_in_section(setting *root, arena *memory, const char *section, const char *key,
                           const char *text) {
    if (!setting_get(root, section)) {
        setting_put(root, section, setting_new(memory, SETTING_MAP, root));
    }
    setting_put(setting_find(root, section), key, setting_new_text(memory, text, root));
}

/* A worker makes its scenario from the text, so it is the text that must change. */
static ikb_status as_one_clip(scenario **out, const scenario *of, ikb_error *error) {
    arena memory = {0};
    setting *root = NULL;
    char *text = NULL;
    ikb_status status = document_parse(&root, &memory, of->text, of->name, error);
    if (status == IKB_OK) {
        put_in_section(root, &memory, "character", "frames", "all");
        put_in_section(root, &memory, "targets", "count", "1");
        status = arena_status(&memory, error);
    }
    status = status == IKB_OK ? document_write(&text, root, error) : status;
    status = status == IKB_OK ? scenario_parse(out, text, error) : status;
    free(text);
    arena_free(memory);
    return status;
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
    TRY(as_one_clip(&one_clip, bench->scenario, error));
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
