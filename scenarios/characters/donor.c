#include "scenarios/characters/donor.h"

#include <stdlib.h>

#include "base/warnings.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/formats/animation.h"
#include "scenarios/settings/tree.h"

static ikb_status read_file(clip_donor *self, const setting *given, ikb_error *error) {
    const setting *keys = given->kind == SETTING_TEXT ? NULL : given;
    const setting *file = given;
    int positions = BVH_GUESS;
    TRY(setting_keys(keys, WORDS("file", "bones", "bvh_positions"), error));
    TRY(keys ? setting_require(&file, keys, "file", error) : IKB_OK);
    TRY(setting_expect(file, SETTING_TEXT, error));
    TRY(setting_choice(&positions, setting_get(keys, "bvh_positions"), WORDS(BVH_POSITIONS_NAMES),
                       error));
    SETTING_TRY(
        file, error,
        asset_read(&self->skeleton, file->text, &(asset_options){(bvh_positions)positions}, error));
    return self->skeleton->clip_count > 0 ? IKB_OK
                                          : SETTING_FAIL(file, error, "%s has no clip", file->text);
}

/* It is recognised, and its clip surveyed, as if it were the scenario's own rig. */
static ikb_status read_own_scene(clip_donor *self, const setting *given, const char *clip_name,
                                 ikb_error *error) {
    arena memory = {0};
    setting *section = setting_new(&memory, SETTING_MAP, given);
    setting_put(section, "bones", setting_copy(&memory, setting_get(given, "bones")));
    setting_put(section, "source", setting_new_text(&memory, "clip", given));
    ikb_status status = arena_status(&memory, error);
    scene_request wanted = {section, clip_name, .takes_motion = true};
    status = status == IKB_OK ? character_scene_create(&self->scene, self->skeleton, wanted, error)
                              : status;
    arena_free(memory);
    return status;
}

static void warn_of_missing_limbs(const retargeting *mapping, const char *path) {
    for (int i = 0; i < LIMB_COUNT; i++) {
        if (limb_exists(&mapping->to->limbs[i]) && !limb_exists(&mapping->from->limbs[i])) {
            warn_user("%s has no bone for %s, so that limb keeps its rest pose", path,
                      role_names[limb_first_role(i) + 4]);
        }
    }
}

ikb_status donor_read(character_scene *scene, const setting *given, const char *clip_name,
                      ikb_error *error) {
    clip_donor *self = &scene->donor;
    if (!scene->body || scene->body->root < 0) {
        return SETTING_FAIL(
            given, error, "a clip is retargeted only to a humanoid whose root floats%s%s",
            scene->body ? "" : ", and ", scene->body ? "" : scene->not_humanoid.message);
    }
    TRY(read_file(self, given, error));
    TRY(read_own_scene(self, given, clip_name, error));
    const char *path = self->skeleton->animation->path;
    const recording *followed = &self->scene->recording;
    if (!self->scene->body) {
        return SETTING_FAIL(
            given, error, "%s: %s (this file's bones go under retarget: {file: FILE, bones: ...})",
            path, self->scene->not_humanoid.message);
    }
    if (!recording_exists(followed)) {
        return SETTING_FAIL(given, error, "%s has only poses, and no clip long enough to follow",
                            path);
    }
    self->mapping =
        (retargeting){&followed->player, self->scene->body, scene->body, followed->stage};
    TRY(retarget_pair_bones(&self->mapping, scene->rig, error));
    warn_of_missing_limbs(&self->mapping, path);
    scene->recording.begin = followed->begin;
    scene->recording.end = followed->end;
    scene->recording.player = (clip_player){self->skeleton, scene->rig, followed->player.clip_index,
                                            .hips = -1, .retargeting = &self->mapping};
    return IKB_OK;
}

void donor_free(clip_donor *self) {
    character_scene_destroy(self->scene);
    free(self->mapping.partners);
    asset_destroy(self->skeleton);
    *self = (clip_donor){0};
}
