/* A page with a player of the replay: its iterations, and in tracking the clip about it. */
#include <inttypes.h>

#include "base/output_file.h"
#include "bench/judge/motion/events.h"
#include "bench/playback/excerpt.h"
#include "bench/report/output/writers.h"
#include "bench/report/player/player.h"
#include "bench/tools/explain/rerun.h"

static void add_excerpt(json_t *player, const char *title, excerpt made, int opens_at) {
    json_object_set_new(made.scene, "opens_at", json_integer(opens_at));
    player_add_excerpt(player, title, made.scene, json_pack("[o]", made.track));
}

static void add_clip(json_t *player, arena *memory, const rerun *shown, const replay *played) {
    int first = shown->frame - shown->frame % excerpt_frame_limit(played, shown->from);
    add_excerpt(player,
                formatted(memory, "Clip %" PRIu64, shown->problem.id / (uint64_t)played->frames),
                excerpt_of_clip(memory, played, shown->from, shown->problem.obstacles,
                                shown->outcomes, first),
                shown->frame - first);
}

static void mark_answer(excerpt *made, const rerun *shown, const replay *played) {
    for (int i = 0; i < ikb_rig_joint_count(ikb_task_rig(played->task)); i++) {
        if (!isnan(shown->verdict.position_error) &&
            judge_joint_standing(shown->judge, i) != JOINT_CLEAR) {
            excerpt_mark(made, "joint limit", "", made->frames - 1, played->binding.whole_joints[i],
                         NAN);
        }
    }
    const closest_pair *pair = &shown->contact.pair;
    if (shown->contact.names[0]) {
        json_object_set_new(made->track, "nearest",
                            json_pack("{s[ii] si}", "parts", pair->part, pair->other_part,
                                      "obstacle", pair->obstacle));
    }
}

/* The start comes first. A pose on the way is only measured, so one that misses is unfinished. */
static void add_iterations(json_t *player, arena *memory, const rerun *shown, replay *played) {
    excerpt made =
        excerpt_begin(memory, played, shown->from, shown->problem.obstacles, shown->step_count + 1);
    json_t *captions = json_pack("[s]", "the start");
    replay_set_answer(played, shown->frame, shown->problem.start);
    excerpt_add(&made, shown->frame, OUTCOME_UNFINISHED);
    for (const rerun_step *step = shown->steps; step <= rerun_answer(shown); step++) {
        outcome found = measurement_outcome(&step->measured);
        found = found == OUTCOME_UNDETERMINED ? OUTCOME_UNFINISHED : found;
        if (!isnan(step->measured.position_error)) {
            replay_set_answer(played, shown->frame, step->pose);
        }
        excerpt_add(&made, shown->frame,
                    step == rerun_answer(shown) ? shown->verdict.outcome : found);
        json_array_append_new(captions, json_sprintf("iteration %d: errors %.3g and %.3g rad",
                                                     step->budget, step->measured.position_error,
                                                     step->measured.rotation_error));
    }
    excerpt_end(&made);
    mark_answer(&made, shown, played);
    ground_describe(made.scene, played, shown->frame, 1);
    json_object_set_new(made.scene, "captions", captions);
    add_excerpt(player, formatted(memory, "The iterations of problem %" PRIu64, shown->problem.id),
                made, shown->step_count);
}

static ikb_status fill_player(json_t *player, arena *memory, const rerun *shown, ikb_error *error) {
    replay played;
    ikb_status status = replay_create(&played, shown->from, &shown->clip, shown->answers, 0, error);
    if (status == IKB_OK && played.frames > 1) {
        replay_find_events(&played);
        add_clip(player, memory, shown, &played);
    }
    if (status == IKB_OK) {
        add_iterations(player, memory, shown, &played);
    }
    replay_free(&played);
    return status;
}

ikb_status rerun_write_player(arena *memory, const rerun *shown, const char *solver,
                              const char *title, const char *folder, const char *name,
                              ikb_error *error) {
    document page = {memory, "explain", title, shown->from->description};
    page.subtitle = page.subtitle ? page.subtitle : "";
    json_t *player = player_create();
    player_add_solver(player, solver, 0);
    ikb_status status = fill_player(player, memory, shown, error);
    section_add_player(document_add_section(&page, "Replay", ""), player);
    TRY(status);
    output_file file;
    TRY(output_open_in(&file, folder, name, ".html", error));
    html_write(file.out, &page, folder, USUAL_CHART_WIDTH);
    return output_close(&file, IKB_OK, error);
}
