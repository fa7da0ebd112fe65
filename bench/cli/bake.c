/* ikbench bake: one clip of a scenario, solved and written as an animation. */
#include <unistd.h>

#include "base/warnings.h"
#include "bench/cli/workload.h"
#include "bench/execute/executor.h"
#include "bench/tools/bake/baking.h"
#include "scenarios/characters/poses.h"
#include "scenarios/characters/scene.h"
#include "scenarios/loader/clips.h"
#include "scenarios/loader/tracking.h"
#include "scenarios/loader/whole_clip.h"
#include "scenarios/settings/tree.h"
#include "solvers/core/blend.h"

/* For the frames of --whole. Their keys, and the file as it is written, take about as much again.
 */
enum { WHOLE_CLIP_BYTES = 512 << 20 };

typedef struct baking {
    arena memory;
    bake_request request;
    workload work;
    problem_set set;
    executor executor;
    judged_answers answers;
} baking;

static ikb_status read_unit(double *metres, arena *memory, const char *text, ikb_error *error) {
    const setting *unit = setting_new_text(memory, text, &(setting){.source = "--unit"});
    TRY(setting_length(metres, unit, (length_units){.metres_per_unit = 1}, error));
    return unit && !(*metres >= 1e-9 && *metres <= 1e9)
               ? SETTING_FAIL(unit, error, "must be from 1e-9 to 1e9 m, not %s", text)
               : IKB_OK;
}

static ikb_status read_flags(baking *self, const arguments *given, ikb_error *error) {
    const char *path = flag_text(given, "out");
    if (!path) {
        return FAIL(error, IKB_BAD_INPUT, "give --out FILE.glb, FILE.fbx or FILE.bvh");
    }
    self->request = (bake_request){.path = path, .skeleton_only = flag_given(given, "skeleton")};
    TRY(motion_find_format(&self->request.format, path, error));
    TRY(read_unit(&self->request.metres_per_unit, &self->memory, flag_text(given, "unit"), error));
    if (access(path, F_OK) == 0 && !flag_given(given, "force")) {
        return FAIL(error, IKB_BAD_INPUT, "%s exists already; --force replaces it", path);
    }
    if (flag_given(given, "source") && flag_given(given, "solver")) {
        return FAIL(error, IKB_BAD_INPUT, "give --source or --solver, but not both");
    }
    return IKB_OK;
}

static ikb_status follow_whole_clip(baking *self, ikb_error *error) {
    if (!character_binding(self->work.from)) {
        return FAIL(error, IKB_BAD_INPUT, "--whole needs a scenario that follows a clip");
    }
    if (tracks_table(self->work.from)) {
        return IKB_OK; /* the table says how long its clips are */
    }
    if (character_recording_frames(self->work.from) == 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "generated motion has no end, so --whole needs a rig with a clip to follow");
    }
    scenario *whole;
    TRY(scenario_of_whole_clip(&whole, self->work.from, true, WHOLE_CLIP_BYTES, error));
    scenario_destroy(self->work.from);
    self->work.from = whole;
    return IKB_OK;
}

static ikb_status choose_clip(baking *self, const arguments *given, ikb_error *error) {
    scenario *from = self->work.from;
    if (from->frames == 1) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s is made of separate problems, and has no motion to bake; try a scenario "
                    "whose targets come from a clip or a path, such as humanoid-walk, or --track",
                    from->name);
    }
    if (flag_given(given, "whole")) {
        TRY(follow_whole_clip(self, error));
        from = self->work.from;
    }
    long long take = 0;
    uint64_t frames = (uint64_t)from->frames;
    TRY(flag_integer(&take, given, "take", 0, (long long)(from->count / frames) - 1, error));
    return problems_generate(&self->set, from, (uint64_t)take * frames, frames, error);
}

static ikb_status solve_clip(baking *self, ikb_error *error) {
    const scenario *from = self->work.from;
    const variant *chosen = self->work.variants.items;
    TRY(executor_create(&self->executor, from, self->set.count, chosen, error));
    TRY(execute(&self->answers, &self->executor, chosen, &self->set, JUDGE_ERRORS, error));
    int solved = 0;
    for (size_t row = 0; row < self->set.count; row++) {
        solved += self->answers.verdicts[row].outcome == OUTCOME_SOLVED;
    }
    fprintf(stderr, "%s solved %d of %d frames\n", chosen->solver, solved, from->frames);
    return IKB_OK;
}

/* An animation file has one frame rate. The scenario takes that of this clip. */
static const double *at_even_times(baking *self, const double *poses) {
    scenario *from = self->work.from;
    size_t size = self->executor.batch.pose_size;
    size_t frames = self->set.count;
    uint64_t first = self->set.first;
    double *even = NEW(&self->answers.memory, double, frames *size);
    double *held = NEW(&self->answers.memory, double, size); /* which blend_pose() leaves alone */
    double began = tracking_time(from, first);
    from->frame_time = (tracking_time(from, first + frames - 1) - began) / (double)(frames - 1);
    for (size_t f = 0, next = 1; f < frames; f++) {
        double seconds = (double)f * from->frame_time;
        while (next + 1 < frames && tracking_time(from, first + next) - began < seconds) {
            next++;
        }
        double since = seconds - (tracking_time(from, first + next - 1) - began);
        double share = since / self->set.durations[next];
        blend_pose(memcpy(even + f * size, poses + next * size, size * sizeof *even),
                   poses + (next - 1) * size, share, from->task);
        pose_blend(memcpy(held, poses + (next - 1) * size, size * sizeof *held),
                   ikb_task_rig(from->task), poses + next * size, share);
        animated_values_copy(even + f * size, held, scenario_animated_values(from));
    }
    tracking_space_evenly(from, first);
    warn_user("the table's times are uneven, so the motion is resampled every %.4g s",
              from->frame_time);
    return even;
}

static ikb_status bake(baking *self, const arguments *given, ikb_error *error) {
    TRY(read_flags(self, given, error));
    TRY(workload_read_one(&self->work, given, error));
    TRY(choose_clip(self, given, error));
    bool is_source = flag_given(given, "source");
    if (is_source && !self->set.true_poses) {
        return FAIL(error, IKB_BAD_INPUT, "the targets of %s come from no source motion",
                    self->work.from->name);
    }
    TRY(is_source ? IKB_OK : solve_clip(self, error));
    const double *poses = is_source ? self->set.true_poses : self->answers.poses;
    if (tracking_is_uneven(self->work.from)) {
        poses = at_even_times(self, poses);
    }
    const char *name = flag_text(given, "name");
    self->request.name =
        name && *name ? name
                      : bake_clip_name(&self->memory, self->work.from->name,
                                       is_source ? "source" : self->work.variants.items->solver);
    return motion_bake(&self->request, self->work.from, &self->set, poses, error);
}

static ikb_status run(const arguments *given, ikb_error *error) {
    baking self = {0};
    ikb_status status = bake(&self, given, error);
    arena_free(self.memory);
    arena_free(self.answers.memory);
    executor_destroy(&self.executor);
    problem_set_free(&self.set);
    workload_free(&self.work);
    return status;
}

static const flag own_flags[] = {
    {"out", "FILE", "the animation to write, ending in .glb, .fbx or .bvh"},
    {"name", "TEXT", "the new clip's name (default: SCENARIO_SOLVER)"},
    {"take", "N", "which of the scenario's clips, from 0 (default 0)"},
    {"whole", NULL, "all of the rig's own clip, at its own rate, and not just a window of it"},
    {"source", NULL, "the motion that the targets came from, to set beside a solver's"},
    {"skeleton", NULL, "only the bones and the new clip, with no meshes or other clips"},
    {"unit", "LENGTH", "how long one of the rig's units is, as 2.54cm, if its file does not say"},
    {"force", NULL, "replace the file if it exists"},
    {0}};

const command bake_command = {
    .name = "bake",
    .usage = "[SCENARIO] --out FILE.glb|FILE.fbx|FILE.bvh [--solver NAME] [--rig FILE]",
    .summary = "Write a solver's motion as GLB, FBX or BVH, for Blender or an engine",
    .details =
        "Solves one clip frame by frame, exactly as 'run' and 'solve' do, and writes the whole\n"
        "skeleton with a key on every frame. Bones that the scenario does not solve keep the\n"
        "source motion. A character from glTF, GLB or FBX comes back with its meshes, and the\n"
        "solved clip added. The defaults are the solver auto and f64.\n\n"
        "  ikbench bake stairs --solver composed --out stairs.bvh\n"
        "  ikbench bake --rig ur5.urdf --tip tool0 --targets path.csv --track --out arm.glb\n"
        "  ikbench bake vr-6-point --rig hero.glb --whole --solver lm --out tracked.glb",
    .flags = {own_flags, task_flags, how_flags, sample_flags},
    .most_operands = 1,
    .run = run};
