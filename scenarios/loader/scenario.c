/* Builds a scenario from its flat settings. */
#include <stdlib.h>

#include "scenarios/characters/options.h"
#include "scenarios/loader/character_tracks.h"
#include "scenarios/loader/clip_memory.h"
#include "scenarios/loader/clips.h"
#include "scenarios/loader/collisions.h"
#include "scenarios/loader/generated_scenes.h"
#include "scenarios/loader/layers.h"
#include "scenarios/loader/lists.h"
#include "scenarios/loader/poles.h"
#include "scenarios/loader/run_options.h"
#include "scenarios/loader/task_draft.h"
#include "scenarios/loader/tracking.h"
#include "scenarios/settings/document.h"
#include "solvers/core/goal_check.h"

#define SCENARIO_KEYS                                                                              \
    "name", "description", "extends", "rig", "base", "root", "limits", "joints", "goals",          \
        "targets", "start", "blend", "tolerance", "character", "series", "collisions", "lists",    \
        RUN_OPTION_KEYS

static ikb_status copy_text(char **copy, scenario *self, const setting *value, ikb_error *error) {
    const char *text = "";
    TRY(setting_text(&text, value, error));
    *copy = text_print(&self->memory, "%s", text);
    return *copy ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status read_names(scenario *self, const setting *root, ikb_error *error) {
    const setting *name;
    TRY(setting_require(&name, root, "name", error));
    TRY(copy_text(&self->name, self, name, error));
    if (!self->name[0]) {
        return SETTING_FAIL(name, error, "a scenario's name cannot be empty");
    }
    return copy_text(&self->description, self, setting_get(root, "description"), error);
}

static ikb_status read_series(scenario *self, const setting *series, ikb_error *error) {
    enum { BY_BONES, BY_GOALS, BY_GAP };
    static const char *const axes[] = {"bones", "goals", "gap", NULL};
    const setting *name;
    int axis = BY_BONES;
    TRY(setting_keys(series, WORDS("name", "axis"), error));
    TRY(setting_require(&name, series, "name", error));
    TRY(setting_choice(&axis, setting_get(series, "axis"), axes, error));
    self->series_axis = axes[axis];
    self->series_value = axis == BY_GOALS ? ikb_task_settings(self->task)->goal_count : 0;
    for (int i = 0; axis == BY_BONES && i < ikb_rig_joint_count(ikb_task_rig(self->task)); i++) {
        self->series_value += ikb_task_joint_moves(self->task, i);
    }
    if (axis == BY_GAP) {
        if (!self->collisions || !self->collisions->generator) {
            return SETTING_FAIL(series, error, "only 'collisions.generate' has a gap");
        }
        self->series_value = self->collisions->generator->order.gap;
    }
    return copy_text(&self->series, self, name, error);
}

static ikb_status read_tolerance(ikb_task_config *config, const setting *tolerance,
                                 length_units units, ikb_error *error) {
    const setting *energy = setting_get(tolerance, "energy");
    TRY(setting_keys(tolerance, WORDS("position", "rotation", "energy"), error));
    TRY(tolerance_read_pair(&config->position_tolerance, &config->rotation_tolerance, tolerance,
                            units, error));
    TRY(setting_number(&config->energy_tolerance, energy, -HUGE_VAL, HUGE_VAL, error));
    if (energy && config->energy_tolerance <= 0) {
        return SETTING_FAIL(energy, error, "must be positive, not %s", energy->text);
    }
    if (energy && config->position_tolerance + config->rotation_tolerance > 0) {
        return SETTING_FAIL(energy, error, "it replaces position and rotation; give one kind");
    }
    return IKB_OK;
}

/* Refuses a goal at its own place in the file, which ikb_task_create() does not know. */
static ikb_status check_goals(const task_draft *draft, const ikb_rig *rig,
                              const ikb_task_config *config, ikb_error *error) {
    for (int g = 0; g < draft->goal_count; g++) {
        ikb_goal goal = config->goals[g];
        const char *fault = goal_fault(&goal, rig, config);
        if (fault) {
            const setting *keys = draft->goals[g].keys;
            return SETTING_FAIL(keys ? keys : draft->root, error, "the goal on '%s': %s",
                                ikb_rig_joint(rig, goal.tip)->link, fault);
        }
    }
    return IKB_OK;
}

static ikb_status create_task(task_draft *draft, const ikb_rig *rig, ikb_error *error) {
    ikb_task **task = &draft->owner->task;
    ikb_goal *goals = TRY_NEW(draft->memory, ikb_goal, draft->goal_count);
    if (!goals) {
        return FAIL_MEMORY(error);
    }
    for (int g = 0; g < draft->goal_count; g++) {
        goals[g] = draft->goals[g].goal;
    }
    bool has_limits = true;
    TRY(setting_flag(&has_limits, setting_get(draft->root, "limits"), error));
    ikb_task_config config = ikb_default_task_config();
    config.base = draft->base;
    config.goals = goals;
    config.goal_count = draft->goal_count;
    config.ignore_limits = !has_limits;
    TRY(check_goals(draft, rig, &config, error));
    /* A tolerance may be a share of the reach, which only a task knows. */
    SETTING_TRY(draft->root, error, ikb_task_create(task, rig, &config, error));
    draft->units.reach = ikb_task_reach(*task);
    TRY(read_tolerance(&config, setting_get(draft->root, "tolerance"), draft->units, error));
    for (int g = 0; g < draft->goal_count; g++) {
        TRY(goal_read_bounds(&goals[g], draft->goals[g].keys, draft->units, error));
    }
    TRY(check_goals(draft, rig, &config, error));
    ikb_task_destroy(*task);
    TRY(ikb_task_create(task, rig, &config, error));
    TRY(problem_config_read(draft->owner, draft->root, draft->units, error));
    return collisions_read(draft, rig, config, error);
}

static bool is_role(const char *name, const ikb_rig *rig) {
    return name && role_named(name) >= 0 && ikb_rig_find_link(rig, name) < 0;
}

static bool names_roles(const setting *root, const ikb_rig *rig) {
    const setting *base = setting_get(root, "base");
    base = base ? base : setting_get(setting_get(root, "rig"), "base");
    bool found = base && is_role(base->text, rig);
    SETTING_EACH_OF(keys, setting_get(root, "goals")) {
        SETTING_EACH_OF(tip, setting_get(keys, "tip")) {
            found |= is_role(tip->text, rig);
        }
        const setting *reference = setting_get(keys, "relative_to");
        found |= reference && is_role(reference->text, rig);
    }
    SETTING_EACH(entry, setting_get(root, "joints")) {
        found |= is_role(entry->key, rig);
    }
    return found;
}

static ikb_status read_character(task_draft *draft, ikb_error *error) {
    scenario *self = draft->owner;
    const setting *section = setting_get(draft->root, "character");
    const char *clip_name = NULL;
    draft->units.metres_per_unit = self->asset->metres_per_unit;
    bool is_tracked = self->config->source == FROM_FILE &&
                      setting_get(setting_get(draft->root, "targets"), "frames");
    bool follows_table = is_tracked && rig_is_skeleton(self->asset);
    if (!section && self->config->source != FROM_CLIP && !follows_table) {
        return IKB_OK;
    }
    TRY(setting_text(&clip_name, setting_get(setting_get(draft->root, "targets"), "clip"), error));
    scene_request wanted = {section, clip_name, self->config->source == FROM_CLIP, follows_table,
                            names_roles(draft->root, self->asset->rig)};
    TRY(character_scene_create(&self->character, self->asset, wanted, error));
    double units_per_metre = character_units_per_metre(self->character);
    if (units_per_metre > 0) {
        draft->units.metres_per_unit = 1 / units_per_metre;
    }
    return IKB_OK;
}

static ikb_status read_problems(task_draft *draft, ikb_error *error) {
    scenario *self = draft->owner;
    TRY(read_character(draft, error));
    TRY(goals_read(draft, error));
    bool root_is_free = setting_is(setting_get(draft->root, "root"), "free");
    self->base = root_is_free ? -1 : draft->base;
    ikb_rig *rig;
    TRY(controls_apply(&rig, draft, error));
    ikb_status status = create_task(draft, rig, error);
    ikb_rig_destroy(rig);
    TRY(status);
    if (self->config->source == FROM_CLIP) {
        SETTING_TRY(draft->root, error, clips_bind(self, self->base, error));
    } else if (self->character && tracks_table(self)) {
        TRY(tracks_bind(self, draft->root, self->base, error));
    }
    if (character_binding(self)) {
        TRY(character_scene_lay_terrain(self->character, setting_get(draft->root, "character"),
                                        error));
    } else if (scenario_starts_from_animation(self)) {
        return start_refuse_animation(setting_get(draft->root, "start"), error);
    }
    SETTING_TRY(draft->root, error, clip_check_memory(self, error));
    poles_check(self);
    return IKB_OK;
}

static ikb_status fill_scenario(scenario *self, arena *memory, const setting *root,
                                ikb_error *error) {
    const setting *rig;
    const setting *series = setting_get(root, "series");
    self->config = TRY_NEW(&self->memory, problem_config, 1);
    if (!self->config) {
        return FAIL_MEMORY(error);
    }
    TRY(setting_keys(root, WORDS(SCENARIO_KEYS), error));
    TRY(read_names(self, root, error));
    TRY(run_options_read(self, root, error));
    TRY(problem_config_read_source(self->config, setting_get(root, "targets"), error));
    TRY(setting_require(&rig, root, "rig", error));
    TRY(rig_from_setting(&self->asset, memory, rig, error));
    TRY(collisions_prepare_asset(self, root, error));
    TRY(read_problems(&(task_draft){.owner = self, .root = root, .memory = memory}, error));
    TRY(lists_read(self, setting_get(root, "lists"), error));
    TRY(series ? read_series(self, series, error) : IKB_OK);
    return document_write(&self->text, root, error);
}

static ikb_status build_scenario(scenario **out, const setting *root, size_t clip_bytes,
                                 ikb_error *error) {
    arena kept = {0};
    *out = TRY_NEW(&kept, scenario, 1);
    if (!*out) {
        return FAIL_MEMORY(error);
    }
    (*out)->memory = kept;
    (*out)->clip_bytes = clip_bytes;
    arena scratch = {0};
    ikb_status status = fill_scenario(*out, &scratch, root, error);
    arena_free(scratch);
    if (status != IKB_OK) {
        scenario_destroy(*out);
        *out = NULL;
    }
    return status;
}

ikb_status scenario_parse(scenario **out, const char *text, ikb_error *error) {
    return scenario_parse_within(out, text, UNIT_BYTES, error);
}

ikb_status scenario_parse_within(scenario **out, const char *text, size_t clip_bytes,
                                 ikb_error *error) {
    arena memory = {0};
    setting *root;
    *out = NULL;
    ikb_status status = document_parse(&root, &memory, text, "scenario", error);
    const setting *extended = status == IKB_OK ? setting_get(root, "extends") : NULL;
    if (extended) {
        status = SETTING_FAIL(extended, error, "only a file can extend another scenario");
    }
    status = status == IKB_OK ? build_scenario(out, root, clip_bytes, error) : status;
    arena_free(memory);
    return status;
}

void scenario_destroy(scenario *self) {
    if (!self) {
        return;
    }
    character_scene_destroy(self->character);
    if (self->config) {
        target_table_free(&self->config->table);
        pose_table_free(&self->config->starts);
    }
    ikb_task_destroy(self->task);
    asset_destroy(self->asset);
    free(self->text);
    arena_free(self->memory);
}

/* A scenario that two suites share is kept once. */
static ikb_status append_scenario(scenario_list *list, const setting *root, ikb_error *error) {
    scenario *added;
    TRY(build_scenario(&added, root, UNIT_BYTES, error));
    for (int i = 0; i < list->count; i++) {
        if (strcmp(list->items[i]->name, added->name) == 0) {
            bool is_same = strcmp(list->items[i]->text, added->text) == 0;
            scenario_destroy(added);
            return is_same ? IKB_OK
                           : SETTING_FAIL(root, error,
                                          "two different scenarios are named '%s'; give this one "
                                          "its own 'name'",
                                          list->items[i]->name);
        }
    }
    if (!TRY_APPEND(NULL, *list, added)) {
        scenario_destroy(added);
        return FAIL_MEMORY(error);
    }
    return IKB_OK;
}

/* A suite may have other scenarios too, but a flag that none of its scenarios takes is a mistake.
 */
static ikb_status check_character_flags(const scenario_list *list, int first,
                                        const scenario_overrides *given, ikb_error *error) {
    bool is_taken = (!given->terrain && !given->retarget) || first == list->count;
    for (int i = first; i < list->count; i++) {
        is_taken |= character_binding(list->items[i]) != NULL;
    }
    return is_taken ? IKB_OK
                    : FAIL(error, IKB_BAD_INPUT,
                           "%s is for a character that follows a clip, as in humanoid-walk, or a "
                           "table with --track",
                           given->terrain ? "--terrain" : "--retarget");
}

static ikb_status load_into(scenario_list *list, arena *memory, const char *source,
                            const scenario_overrides *overrides, ikb_error *error) {
    setting flat = {.kind = SETTING_LIST, .source = "the command line"};
    if (source) {
        TRY(layers_expand(&flat, memory, source, error));
    } else if (overrides->rig) {
        setting *root = setting_new(memory, SETTING_MAP, &flat);
        setting_put(root, "name",
                    setting_new_text(memory, path_stem(memory, overrides->rig), root));
        setting_append(&flat, root);
    } else {
        return FAIL(error, IKB_BAD_INPUT, "name a scenario, or give a rig with --rig");
    }
    int first = list->count;
    for (setting *root = flat.first; root; root = root->next) {
        TRY(layer_apply_overrides(root, memory, overrides, error));
        TRY(append_scenario(list, root, error));
    }
    TRY(check_character_flags(list, first, overrides, error));
    return arena_status(memory, error);
}

ikb_status scenarios_load(scenario_list *list, const char *source,
                          const scenario_overrides *overrides, ikb_error *error) {
    static const scenario_overrides none;
    arena memory = {0};
    ikb_status status = load_into(list, &memory, source, overrides ? overrides : &none, error);
    arena_free(memory);
    return status;
}

void scenario_list_free(scenario_list *list) {
    for (int i = 0; i < list->count; i++) {
        scenario_destroy(list->items[i]);
    }
    free(list->items);
    *list = (scenario_list){0};
}
