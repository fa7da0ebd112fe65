/* The part of a scene that its `feet` key asks for: legs, and goals on them. */
#include <strings.h>

#include "scenarios/characters/creature.h"
#include "scenarios/characters/scene_parts.h"

static bool mentions_walking(const char *name) {
    for (; name && *name; name++) {
        if (strncasecmp(name, "walk", 4) == 0) {
            return true;
        }
    }
    return false;
}

const char *scene_walk_name(const asset *skeleton) {
    const clip *longest = NULL;
    for (int i = 0; i < skeleton->clip_count; i++) {
        const clip *each = &skeleton->clips[i];
        if (mentions_walking(each->name) && (!longest || each->duration > longest->duration)) {
            longest = each;
        }
    }
    return longest ? longest->name : NULL;
}

static ikb_status find_legs(character_scene *self, ikb_error *error) {
    const feet_options *feet = &self->options.feet;
    if (self->body) {
        return limb_exists(humanoid_any_limb(self->body, LIMB_LEG))
                   ? IKB_OK
                   : role_refuse_missing("left_foot", error);
    }
    if (!recording_exists(&self->recording)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "a skeleton that is no humanoid can only walk as its own clip does, and %s",
                    self->options.source == SOURCE_GENERATED ? "generated motion was asked for"
                                                             : "the rig has none");
    }
    return creature_find_legs(&self->legs, &self->recording, feet->bones, feet->bone_count, error);
}

ikb_status scene_find_legs(character_scene *self, const setting *feet, ikb_error *error) {
    self->legs = self->body ? legs_of_humanoid(self->body) : (leg_set){0};
    if (!feet) {
        return IKB_OK;
    }
    SETTING_TRY(feet, error, find_legs(self, error));
    if (self->legs.root < 0) {
        return SETTING_FAIL(feet, error, "placing feet needs a skeleton whose root floats");
    }
    return recording_exists(&self->recording)
               ? walk_cycle_find(&self->recording, &self->legs, self->options.feet.repeat, error)
               : IKB_OK;
}

int character_foot(int *chain_length, const character_scene *self, int index) {
    for (int i = 0; self && self->options.feet.is_given && i < self->legs.count; i++) {
        const body_limb *limb = &self->legs.items[i].limb;
        if (limb_exists(limb) && index-- == 0) {
            *chain_length = 0;
            for (int joint = limb->end; joint >= limb->root;
                 joint = joint_parent(self->rig, joint)) {
                *chain_length += ikb_rig_joint(self->rig, joint)->kind != IKB_FIXED;
            }
            return limb->end;
        }
    }
    return -1;
}

ikb_status character_start_from_animation(character_scene *self, ikb_error *error) {
    character_options *options = &self->options;
    if (options->starts_standing || options->has_stepping_legs) {
        return FAIL(error, IKB_BAD_INPUT,
                    "a character that starts standing or has stepping legs is to know nothing of "
                    "the animation");
    }
    options->starts_from_animation = true;
    return IKB_OK;
}

static bool is_in_limb(const character_scene *self, int link, const body_limb *limb) {
    return limb_exists(limb) && joint_hangs_from(self->rig, link, limb->root);
}

/* Whether the scene moves this link from where the animation has it. */
static bool is_corrected(const character_scene *self, int link) {
    const character_options *options = &self->options;
    bool places_feet = options->feet.is_given || options->ground != GROUND_FLAT;
    bool found = false;
    for (int i = 0; places_feet && i < self->legs.count; i++) {
        found |= is_in_limb(self, link, &self->legs.items[i].limb);
    }
    for (int i = 0; i < options->switch_count; i++) {
        found |= is_in_limb(self, link, &self->body->limbs[options->switches[i].limb]);
    }
    return found;
}

ikb_status scene_check_correction(const character_scene *self, ikb_error *error) {
    const binding *join = &self->binding;
    bool has_work = !self->options.starts_from_animation || self->track;
    for (int g = 0; g < ikb_task_settings(join->task)->goal_count; g++) {
        has_work |= is_corrected(self, binding_goal_link(join, ikb_task_goal(join->task, g)));
    }
    return has_work ? IKB_OK
                    : FAIL(error, IKB_BAD_INPUT,
                           "each frame starts from the animation and the targets are read from it, "
                           "so it would be the answer; give IK something to correct: the "
                           "character's feet or ground for a goal on a foot, or 'spaces' that "
                           "name the hand or foot with the goal");
}
