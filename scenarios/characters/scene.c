#include <stdlib.h>

#include "scenarios/characters/cast.h"

static ikb_status read_scene(character_scene *self, const asset *skeleton, const setting *section,
                             const char *clip_name, ikb_error *error) {
    int roles[ROLE_COUNT];
    TRY(script_read_roles(roles, section, skeleton->rig, error));
    ikb_status status = humanoid_create(&self->body, skeleton->rig, roles, &self->not_humanoid);
    const setting *bones = setting_get(section, "bones");
    if (status == IKB_FAILED) {
        return FAIL_MEMORY(error);
    }
    if (status != IKB_OK && bones) {
        return SETTING_FAIL(bones, error, "%s", self->not_humanoid.message);
    }
    TRY(script_read(&self->script, section, skeleton->rig, self->body, error));
    TRY(recording_choose(&self->recording, skeleton, clip_name, error));
    if (self->script.always_generated) {
        self->recording.clip_index = -1;
    }
    return IKB_OK;
}

ikb_status character_scene_create(character_scene **out, const asset *skeleton,
                                  const setting *section, const char *clip_name, ikb_error *error) {
    *out = calloc(1, sizeof **out);
    ikb_status status =
        *out ? read_scene(*out, skeleton, section, clip_name, error) : FAIL_MEMORY(error);
    if (status != IKB_OK) {
        character_scene_destroy(*out);
        *out = NULL;
    }
    return status;
}

void character_scene_destroy(character_scene *self) {
    if (self) {
        humanoid_destroy(self->body);
        binding_free(&self->binding);
        free(self);
    }
}

static ikb_status require_humanoid(const character_scene *self, ikb_error *error) {
    return self->body ? IKB_OK : FAIL(error, IKB_BAD_INPUT, "%s", self->not_humanoid.message);
}

ikb_status character_find_role(int *joint, const character_scene *self, const char *name,
                               ikb_error *error) {
    int role = role_named(name);
    *joint = -1;
    if (role < 0) {
        return IKB_OK;
    }
    TRY(require_humanoid(self, error));
    *joint = self->body->roles[role];
    return *joint >= 0 ? IKB_OK : FAIL(error, IKB_BAD_INPUT, "the skeleton has no %s", name);
}

double character_units_per_metre(const character_scene *self) {
    return self->body ? self->body->stage.units_per_metre : 0;
}

static void stiffen_between(ikb_joint *joints, int top, int bottom) {
    for (int joint = joints[bottom].parent; joint > top; joint = joints[joint].parent) {
        joints[joint].stiffness = joints[joint].kind == IKB_BALL ? 1 : joints[joint].stiffness;
    }
}

/* Twist bones and the bones that shape a pelvis are no joints of a body, and a solver that bent
 * them would dislocate it. */
void character_prepare_joints(const character_scene *self, ikb_joint *joints) {
    for (int i = 0; self->body && i < LIMB_COUNT; i++) {
        const body_limb *limb = &self->body->limbs[i];
        stiffen_between(joints, limb->root, limb->middle);
        stiffen_between(joints, limb->middle, limb->end);
        if (i >= LIMB_LEG) {
            stiffen_between(joints, self->body->roles[ROLE_HIPS], limb->root);
        }
    }
}

void character_prepare_goal(const character_scene *self, ikb_goal *goal) {
    if (self->body) {
        quat to_tip = quat_inverse(self->body->rest[goal->tip].rotation);
        vec3_write(goal->forward, quat_rotate(to_tip, STAGE_FORWARD));
        vec3_write(goal->up, quat_rotate(to_tip, STAGE_UP));
    }
}

static ikb_status check_script(const character_scene *self, ikb_error *error) {
    const script *plan = &self->script;
    bool is_generated = self->recording.clip_index < 0;
    if (is_generated || plan->ground != GROUND_FLAT || plan->starts_standing) {
        TRY(require_humanoid(self, error));
        if (self->body->root < 0) {
            return FAIL(error, IKB_BAD_INPUT, "this motion needs a skeleton whose root floats");
        }
    }
    if (is_generated && plan->frames == 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "generated motion has no end, so all of it cannot be taken: give a rig with a "
                    "clip, or a number of frames");
    }
    return IKB_OK;
}

static ikb_status set_length(const character_scene *self, scenario *owner, ikb_error *error) {
    TRY(check_script(self, error));
    owner->frame_time = 1 / self->script.rate;
    owner->frames = self->script.frames;
    if (self->recording.clip_index >= 0) {
        owner->frames = recording_window_frames(&self->recording, owner->frames, owner->frame_time);
    }
    uint64_t frames = (uint64_t)owner->frames;
    owner->count = (owner->count + frames - 1) / frames * frames;
    return IKB_OK;
}

ikb_status character_scene_bind(character_scene *self, scenario *owner, int base,
                                ikb_error *error) {
    TRY(set_length(self, owner, error));
    TRY(binding_create(&self->binding, owner->asset->rig, owner->task, base, error));
    if (self->recording.clip_index >= 0) {
        return recording_find_stage(&self->recording, owner, self->body, error);
    }
    self->recording.stage = self->body->stage;
    return IKB_OK;
}

const binding *character_binding(const scenario *from) {
    return from->character && from->character->binding.task ? &from->character->binding : NULL;
}

ikb_status character_follow_whole_clip(scenario *owner, ikb_error *error) {
    owner->character->script.frames = 0;
    owner->count = 1;
    return set_length(owner->character, owner, error);
}
