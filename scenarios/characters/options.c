#include "scenarios/characters/options.h"

#include "scenarios/settings/tree.h"

enum { LEAST_FRAMES = 4, MOST_FRAMES = 100000 };

int role_named(const char *name) {
    for (int role = 0; role < ROLE_COUNT; role++) {
        if (strcmp(role_names[role], name) == 0) {
            return role;
        }
    }
    return -1;
}

ikb_status role_refuse_missing(const char *name, ikb_error *error) {
    return FAIL(error, IKB_BAD_INPUT,
                "no bone of the humanoid was found for %s. If it has one, name it in a scenario, "
                "under character: {bones: {%s: NAME}}",
                name, name);
}

ikb_status character_options_read_roles(int roles[ROLE_COUNT], const setting *section,
                                        const ikb_rig *rig, ikb_error *error) {
    TRY(setting_keys(section,
                     WORDS("bones", "hinges", "motion", "source", "start", "ground", "frames",
                           "rate", "noise", "prop", "spaces", "blend", "terrain", "retarget",
                           "legs", "feet"),
                     error));
    const setting *bones = setting_get(section, "bones");
    TRY(setting_keys(bones, role_names, error));
    for (int role = 0; role < ROLE_COUNT; role++) {
        roles[role] = -1;
        TRY(setting_link(&roles[role], setting_get(bones, role_names[role]), rig, error));
    }
    return IKB_OK;
}

static ikb_status read_motion(character_options *self, const setting *section, ikb_error *error) {
    int motion = MOTION_WALK;
    int ground = GROUND_FLAT;
    int source = SOURCE_AUTO;
    int start = 0;
    TRY(setting_choice(&motion, setting_get(section, "motion"),
                       WORDS("walk", "reach", "look", "lean", "hold", "play", "circle"), error));
    TRY(setting_choice(&source, setting_get(section, "source"), WORDS("auto", "clip", "generated"),
                       error));
    TRY(setting_choice(&start, setting_get(section, "start"), WORDS("source", "standing"), error));
    TRY(setting_choice(&ground, setting_get(section, "ground"),
                       WORDS("flat", "upstairs", "uneven", "downstairs", "mixed"), error));
    self->motion = (motion_kind)motion;
    self->ground = setting_get(section, "terrain") ? GROUND_OWN : (ground_kind)ground;
    self->source = (source_kind)source;
    self->starts_standing = start;

    const setting *frames = setting_get(section, "frames");
    self->frames = motion == MOTION_CIRCLE ? CIRCLE_LAPS * CIRCLE_LAP_FRAMES + 1 : 120;
    if (frames && frames->text && strcmp(frames->text, "all") == 0) {
        self->frames = 0;
    } else {
        TRY(setting_integer(&self->frames, frames, LEAST_FRAMES, MOST_FRAMES, error));
    }
    const setting *rate = setting_get(section, "rate");
    self->rate = rate && rate->text && strcmp(rate->text, "clip") == 0 ? 0 : USUAL_RATE;
    return self->rate > 0 ? setting_number(&self->rate, rate, 10, 1000, error) : IKB_OK;
}

static ikb_status read_legs(character_options *self, const setting *given, const humanoid *body,
                            ikb_error *error) {
    static const int needed[] = {ROLE_HEAD, ROLE_HAND, ROLE_HAND + 1, ROLE_FOOT, ROLE_FOOT + 1};
    int steps = 0;
    TRY(setting_choice(&steps, given, WORDS("source", "stepping"), error));
    self->has_stepping_legs = steps;
    if (steps && (!body || body->root < 0)) {
        return SETTING_FAIL(given, error, "stepping needs a humanoid whose root floats");
    }
    for (size_t i = 0; steps && i < COUNT_OF(needed); i++) {
        if (body->roles[needed[i]] < 0) {
            SETTING_TRY(given, error, role_refuse_missing(role_names[needed[i]], error));
        }
    }
    return IKB_OK;
}

static ikb_status read_noise(character_options *self, const setting *noise, ikb_error *error) {
    TRY(setting_keys(noise, WORDS("position", "rotation"), error));
    TRY(setting_length(&self->position_noise, setting_get(noise, "position"),
                       (length_units){.metres_per_unit = 1}, error));
    TRY(setting_angle(&self->rotation_noise, setting_get(noise, "rotation"), error));
    if (self->position_noise < 0 || self->rotation_noise < 0) {
        return SETTING_FAIL(noise, error, "noise cannot be negative");
    }
    return IKB_OK;
}

static ikb_status read_feet(feet_options *self, const setting *feet, const ikb_rig *rig,
                            ikb_error *error) {
    *self = (feet_options){.is_given = feet != NULL, .reach = USUAL_EXTENSION, .repeat = 6};
    TRY(setting_keys(feet, WORDS("lock", "reach", "repeat", "bones"), error));
    TRY(setting_flag(&self->locks, setting_get(feet, "lock"), error));
    TRY(setting_number(&self->reach, setting_get(feet, "reach"), 0.5, 1.5, error));
    TRY(setting_number(&self->repeat, setting_get(feet, "repeat"), 0, 3600, error));
    SETTING_EACH_OF(name, setting_get(feet, "bones")) {
        if (self->bone_count == LEG_LIMIT) {
            return SETTING_FAIL(name, error, "a creature may have at most %d legs", LEG_LIMIT);
        }
        TRY(setting_link(&self->bones[self->bone_count++], name, rig, error));
    }
    return IKB_OK;
}

static ikb_status read_prop(prop *self, const setting *given, ikb_error *error) {
    *self = (prop){{0, 1.15, 0.35}, {0.06, 0.06, 0.03}, 12 * DEGREE, 1.6};
    TRY(setting_keys(given, WORDS("position", "travel", "turn", "period"), error));
    TRY(setting_numbers(self->position, 3, setting_get(given, "position"), error));
    TRY(setting_numbers(self->travel, 3, setting_get(given, "travel"), error));
    TRY(setting_angle(&self->turn, setting_get(given, "turn"), error));
    TRY(setting_duration(&self->period, setting_get(given, "period"), error));
    return self->period > 0 ? IKB_OK : SETTING_FAIL(given, error, "its period must be positive");
}

static ikb_status check_key_list(const setting *list, ikb_error *error) {
    TRY(setting_expect(list, SETTING_LIST, error));
    if (list && list->count > CHARACTER_KEY_LIMIT) {
        return SETTING_FAIL(list, error, "at most %d entries are allowed", CHARACTER_KEY_LIMIT);
    }
    return IKB_OK;
}

/* Entries come in order of time, so each is bounded by the one before. */
static ikb_status read_time(double *at, const setting *entry, double earliest, ikb_error *error) {
    const setting *value = NULL;
    TRY(setting_require(&value, entry, "at", error));
    return setting_number(at, value, earliest, 1, error);
}

static ikb_status read_bone(int *joint, const setting *value, const ikb_rig *rig,
                            const humanoid *body, ikb_error *error) {
    int role = value->text ? role_named(value->text) : -1;
    *joint = role >= 0 && body ? body->roles[role] : -1;
    if (role >= 0 && body && *joint < 0 && ikb_rig_find_link(rig, value->text) < 0) {
        SETTING_TRY(value, error, role_refuse_missing(value->text, error));
    }
    return *joint >= 0 ? IKB_OK : setting_link(joint, value, rig, error);
}

static ikb_status read_switch(space_switch *self, const setting *entry, const ikb_rig *rig,
                              const humanoid *body, ikb_error *error) {
    const setting *goal = NULL;
    const setting *space = NULL;
    int end = -1;
    TRY(setting_require(&goal, entry, "goal", error));
    TRY(setting_require(&space, entry, "space", error));
    TRY(read_bone(&end, goal, rig, body, error));
    const body_limb *limb = humanoid_limb_ending_at(body, end);
    if (!limb) {
        return SETTING_FAIL(goal, error, "only a humanoid's hand or foot can change space");
    }
    self->limb = (int)(limb - body->limbs);
    int kind = SPACE_BONE;
    if (setting_choice(&kind, space, WORDS("free", "world", "prop"), NULL) == IKB_OK) {
        self->space = (space_kind)kind;
        return IKB_OK;
    }
    self->space = SPACE_BONE;
    if (read_bone(&self->bone, space, rig, body, error) != IKB_OK) {
        error_append(error, " (a space is free, world, prop or a bone)");
        return IKB_BAD_INPUT;
    }
    if (joint_hangs_from(rig, self->bone, limb->root)) {
        return SETTING_FAIL(space, error, "a limb cannot be attached to one of its own bones");
    }
    return IKB_OK;
}

static ikb_status read_spaces(character_options *self, const setting *list, const ikb_rig *rig,
                              const humanoid *body, ikb_error *error) {
    TRY(check_key_list(list, error));
    double earliest = 0;
    SETTING_EACH(entry, list) {
        space_switch *change = &self->switches[self->switch_count++];
        TRY(setting_keys(entry, WORDS("at", "goal", "space"), error));
        TRY(read_time(&change->at, entry, earliest, error));
        TRY(read_switch(change, entry, rig, body, error));
        if (self->feet.is_given && change->limb >= LIMB_LEG) {
            return SETTING_FAIL(entry, error, "a foot that 'feet' places cannot change space");
        }
        earliest = change->at;
    }
    return IKB_OK;
}

static ikb_status read_blend(character_options *self, const setting *list, ikb_error *error) {
    if (list && list->kind == SETTING_TEXT) {
        self->blend_count = 1;
        return setting_number(&self->blend[0].weight, list, 0, 1, error);
    }
    TRY(check_key_list(list, error));
    double earliest = 0;
    SETTING_EACH(entry, list) {
        blend_key *key = &self->blend[self->blend_count++];
        const setting *weight = NULL;
        TRY(setting_keys(entry, WORDS("at", "weight"), error));
        TRY(read_time(&key->at, entry, earliest, error));
        TRY(setting_require(&weight, entry, "weight", error));
        TRY(setting_number(&key->weight, weight, 0, 1, error));
        earliest = key->at;
    }
    return IKB_OK;
}

ikb_status character_options_read(character_options *self, const setting *section,
                                  const ikb_rig *rig, const humanoid *body, ikb_error *error) {
    *self = (character_options){0};
    TRY(setting_flag(&self->has_hinges, setting_get(section, "hinges"), error));
    TRY(read_motion(self, section, error));
    TRY(read_legs(self, setting_get(section, "legs"), body, error));
    TRY(read_feet(&self->feet, setting_get(section, "feet"), rig, error));
    if (self->feet.is_given && self->has_stepping_legs) {
        return SETTING_FAIL(setting_get(section, "feet"), error,
                            "these are the clip's feet, which stepping legs never see");
    }
    TRY(read_noise(self, setting_get(section, "noise"), error));
    TRY(read_prop(&self->prop, setting_get(section, "prop"), error));
    TRY(read_spaces(self, setting_get(section, "spaces"), rig, body, error));
    return read_blend(self, setting_get(section, "blend"), error);
}

double character_options_blend_at(const character_options *self, double share) {
    double weight = self->blend_count > 0 ? self->blend[0].weight : 1;
    for (int i = 1; i < self->blend_count && share > self->blend[i - 1].at; i++) {
        const blend_key *key = &self->blend[i];
        weight = share >= key->at ? key->weight
                                  : mix(weight, key->weight, ease(share, key[-1].at, key->at));
    }
    return weight;
}
