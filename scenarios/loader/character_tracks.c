/* The table gives the targets. The character gives the start, the bones that are not solved, and
 * the steps of legs that are not tracked. */
#include "scenarios/loader/character_tracks.h"

#include <stdlib.h>

#include "base/warnings.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/loader/clips.h"
#include "scenarios/loader/labels.h"
#include "scenarios/loader/problem_config.h"
#include "scenarios/loader/tracking.h"
#include "solvers/core/goal.h"

bool rig_is_skeleton(const asset *rig) {
    return rig->animation || (strcmp(rig->format, "generated") == 0 &&
                              ikb_rig_joint(rig->rig, 0)->kind == IKB_FLOATING);
}

static bool hangs_from_base(const scenario *of, int base) {
    const ikb_rig *part = ikb_task_rig(of->task);
    bool hangs = true;
    for (int i = 0; i < ikb_rig_joint_count(part); i++) {
        int link = ikb_rig_find_link(of->asset->rig, ikb_rig_joint(part, i)->link);
        hangs &= link < 0 || joint_hangs_from(of->asset->rig, link, base);
    }
    return hangs;
}

static ikb_status refuse_target_keys(const setting *section, ikb_error *error) {
    if (setting_get(section, "feet")) {
        return SETTING_FAIL(setting_get(section, "feet"), error,
                            "makes the feet's targets from the clip, so it takes no table of them; "
                            "for IK on a clip towards your own, use a scenario with goals on "
                            "left_foot and right_foot, such as stairs, with --clip NAME and "
                            "--start animation");
    }
    for (const char *const *key = WORDS("noise", "spaces", "blend"); *key; key++) {
        if (setting_get(section, *key)) {
            return SETTING_FAIL(setting_get(section, *key), error,
                                "does not apply to a table of targets; set it to null");
        }
    }
    return IKB_OK;
}

static void warn_of_times_beyond_clip(const scenario *of) {
    const recording *followed = &of->character->recording;
    double first = tracking_time(of, 0);
    double last = tracking_time(of, of->count - 1);
    if (recording_exists(followed) && (first < 0 || last > followed->end + of->frame_time)) {
        warn_user("%s: the table's times run from %g s to %g s, and the clip's from 0 s to %g s; "
                  "beyond its ends the clip stands still",
                  of->name, first, last, followed->end);
    }
}

ikb_status tracks_bind(scenario *owner, const setting *root, int base, ikb_error *error) {
    character_scene *scene = owner->character;
    if (!rig_is_skeleton(owner->asset) || !hangs_from_base(owner, base)) {
        return IKB_OK;
    }
    TRY(refuse_target_keys(setting_get(root, "character"), error));
    const setting *ground = setting_get(setting_get(root, "character"), "terrain");
    if (ground && (!scene->body || scene->body->root < 0)) {
        return SETTING_FAIL(ground, error,
                            "under a table of targets, it needs a humanoid whose root floats");
    }
    scene->track = &owner->config->table;
    if (!setting_get(root, "start")) {
        owner->config->start_rule = START_OF_CHARACTER;
    }
    SETTING_TRY(root, error, character_scene_bind(scene, owner->task, base, error));
    if (scenario_starts_from_animation(owner) && !recording_exists(&scene->recording)) {
        warn_user("%s: no clip is named, so the animation that each frame starts from is a figure "
                  "that stands still; give --clip or --retarget",
                  owner->name);
    }
    warn_of_times_beyond_clip(owner);
    return IKB_OK;
}

static void finish_clip(problem_set *set, size_t first_row, const scenario *from,
                        const clip_instance *source, double *animation, labeller *geometry) {
    const binding *join = character_binding(from);
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    size_t goal_count = (size_t)ikb_task_settings(from->task)->goal_count;
    for (int f = 0; f < source->frames; f++) {
        size_t row = first_row + (size_t)f;
        double *start = set->starts + row * pose_size;
        if (f > 0) {
            memcpy(start, start - pose_size, pose_size * sizeof *start);
        } else if (from->config->start_rule == START_OF_CHARACTER) {
            binding_fit(start, join, source->start, NULL, false);
        }
        binding_fit(animation, join, clip_instance_pose(source, f), start, false);
        animated_values_copy(start, animation, scenario_animated_values(from));
        clips_take_steps(set->targets + row * goal_count, from, source, f);
        labeller_set_start(geometry, start);
        set->labels[row] = labeller_label(geometry, set->targets + row * goal_count);
    }
}

ikb_status tracks_finish_problems(problem_set *set, const scenario *from, ikb_error *error) {
    double *animation = TRY_NEW(NULL, double, ikb_rig_pose_size(ikb_task_rig(from->task)));
    labeller geometry = {0};
    ikb_status status =
        animation ? labeller_create(&geometry, from->task, error) : FAIL_MEMORY(error);
    for (size_t row = 0; row < set->count && status == IKB_OK; row += (size_t)from->frames) {
        clip_instance source;
        status =
            clips_make_instance(&source, from, (set->first + row) / (uint64_t)from->frames, error);
        if (status == IKB_OK) {
            finish_clip(set, row, from, &source, animation, &geometry);
        }
        clip_instance_free(&source);
    }
    labeller_free(&geometry);
    free(animation);
    return status;
}
