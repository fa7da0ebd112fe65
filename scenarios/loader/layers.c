/* How one layer of settings, or the command line, changes those under it. */
#include "scenarios/loader/layers.h"

#include "scenarios/loader/rigs.h"
#include "scenarios/loader/task_draft.h"
#include "scenarios/settings/document.h"

static void resolve_path(arena *memory, setting *path, const char *beside) {
    if (path && path->kind == SETTING_TEXT) {
        path->text = path_resolve(memory, path->text, beside);
    }
}

static void resolve_paths(arena *memory, setting *layer, const char *beside) {
    setting *rig = setting_find(layer, "rig");
    setting *file = rig && rig->kind == SETTING_MAP ? setting_find(rig, "file") : rig;
    if (file && file->text && !rig_is_builtin(file->text)) {
        resolve_path(memory, file, beside);
    }
    resolve_path(memory, setting_find(setting_find(layer, "targets"), "file"), beside);
    resolve_path(memory, setting_find(setting_find(layer, "targets"), "folder"), beside);
    for (const char *const *key = WORDS("srdf", "spheres", "scene"); *key; key++) {
        resolve_path(memory, setting_find(setting_find(layer, "collisions"), *key), beside);
    }
    resolve_path(memory, setting_find(setting_find(layer, "start"), "file"), beside);
    for (const char *const *key = WORDS("terrain", "retarget"); *key; key++) {
        setting *value = setting_find(setting_find(layer, "character"), *key);
        resolve_path(memory, value, beside);
        resolve_path(memory, setting_find(value, "file"), beside);
    }
}

/* Of another kind of targets only the seed carries over, and the count unless a table has its own.
 */
static void drop_other_targets(setting *flat, const setting *over) {
    setting *targets = setting_find(flat, "targets");
    const setting *from = setting_get(over, "from");
    bool is_table = setting_get(over, "file") || setting_get(over, "folder");
    if (setting_is(from, "grid") && !setting_is(setting_get(targets, "from"), "grid")) {
        setting_remove(targets, "count"); /* a grid has its own */
    }
    if (setting_get(over, "step") || setting_get(over, "cells")) {
        setting_remove(targets, "step");
        setting_remove(targets, "cells");
    }
    if (is_table) {
        setting_remove(targets, "count");
    } else if (!from || !from->text || setting_is(setting_get(targets, "from"), from->text)) {
        return;
    }
    SETTING_EACH(entry, targets && targets->kind == SETTING_MAP ? targets : NULL) {
        if (strcmp(entry->key, "count") != 0 && strcmp(entry->key, "seed") != 0) {
            setting_remove(targets, entry->key);
        }
    }
}

static void drop_other_tolerance(setting *flat, const setting *over) {
    if (setting_get(over, "energy")) {
        setting_remove(flat, "tolerance");
    } else if (over) {
        setting_remove(setting_find(flat, "tolerance"), "energy");
    }
}

/* `rig.base` is another place to write `base`, which thus outlives a change of rig. */
static void lift_base(setting *layer) {
    setting *rig = setting_find(layer, "rig");
    setting *base = setting_find(rig, "base");
    if (!base || setting_find(layer, "base")) {
        return;
    }
    setting_remove(rig, "base");
    setting_put(layer, "base", base);
    if (rig->count == 0) {
        setting_remove(layer, "rig");
    }
}

ikb_status layer_apply(setting *flat, arena *memory, const setting *over, const char *beside,
                       ikb_error *error) {
    /* A flag would replace a malformed section, and nobody would be told. */
    TRY(setting_expect(setting_get(over, "targets"), SETTING_MAP, error));
    TRY(setting_expect(setting_get(over, "tolerance"), SETTING_MAP, error));
    TRY(setting_expect(setting_get(over, "collisions"), SETTING_MAP, error));
    setting *layer = setting_copy(memory, over);
    setting_remove(layer, "extends");
    resolve_paths(memory, layer, beside);
    lift_base(layer);
    if (setting_get(layer, "rig")) {
        setting_remove(flat, "rig");
    }
    /* A table of starts does not mix with values for single joints. */
    const setting *start = setting_get(layer, "start");
    if (start && (setting_get(start, "file") || setting_get(setting_get(flat, "start"), "file"))) {
        setting_remove(flat, "start");
    }
    drop_other_targets(flat, setting_get(layer, "targets"));
    drop_other_tolerance(flat, setting_get(layer, "tolerance"));
    setting_merge(flat, layer);
    return arena_status(memory, error);
}

static setting *flag_value(arena *memory, const char *flag, const char *text) {
    return setting_new_text(memory, text, &(setting){.source = flag});
}

static setting *flag_list(arena *memory, const char *flag, text_list values) {
    if (values.count == 0) {
        return NULL;
    }
    setting *list = setting_new(memory, SETTING_LIST, &(setting){.source = flag});
    for (int i = 0; i < values.count; i++) {
        setting_append(list, flag_value(memory, flag, values.items[i]));
    }
    return list;
}

static setting *flag_split(arena *memory, const char *flag, const char *text) {
    setting *list = text ? setting_new(memory, SETTING_LIST, &(setting){.source = flag}) : NULL;
    while (text) {
        text += strspn(text, " ");
        int length = (int)strcspn(text, ",");
        setting_append(list, flag_value(memory, flag, text_print(memory, "%.*s", length, text)));
        text = text[length] ? text + length + 1 : NULL;
    }
    return list;
}

static void put_in_section(setting *layer, arena *memory, const char *section, const char *key,
                           setting *value) {
    if (value && !setting_get(layer, section)) {
        setting_put(layer, section, setting_new(memory, SETTING_MAP, value));
    }
    setting_put(setting_find(layer, section), key, value);
}

/* As many tips as there are goals take those goals over, with their other keys. */
static setting *goals_for_tips(arena *memory, const setting *old_goals, text_list tips) {
    setting *goals = setting_new(memory, SETTING_LIST, &(setting){.source = "--tip"});
    bool is_list = old_goals && old_goals->kind == SETTING_LIST;
    const setting *old =
        is_list && old_goals->count != tips.count ? NULL : setting_first_of(old_goals);
    for (int i = 0; i < tips.count; i++) {
        setting *goal = setting_new(memory, SETTING_MAP, goals);
        if (old && old->kind == SETTING_MAP) {
            setting_merge(goal, setting_copy(memory, old));
        }
        setting_put(goal, "tip", flag_value(memory, "--tip", tips.items[i]));
        setting_append(goals, goal);
        old = old && is_list ? old->next : old;
    }
    return goals;
}

/* The columns of the user's table then choose between a position and a pose. */
static void forget_matches(const setting *goals) {
    SETTING_EACH_OF(goal, goals) {
        const setting *match = setting_get(goal, "match");
        if (setting_is(match, "pose") || setting_is(match, "position")) {
            setting_remove(match->parent, "match");
        }
    }
}

/* A flag that speaks of a goal speaks of them all. */
static void put_in_goals(setting *flat, arena *memory, const char *key, const setting *value) {
    if (value && !setting_get(flat, "goals")) {
        setting_put(flat, "goals", setting_new(memory, SETTING_MAP, value));
    }
    SETTING_EACH_OF(goal, value ? setting_get(flat, "goals") : NULL) {
        if (goal->kind == SETTING_MAP) {
            setting_put((setting *)goal, key, setting_copy(memory, value));
        }
    }
}

ikb_status offset_from_flag(ikb_transform *offset, const char *text, double metres_per_unit,
                            ikb_error *error) {
    arena memory = {0};
    ikb_goal goal = ikb_default_goal();
    ikb_status status = goal_read_offset(&goal, flag_split(&memory, "--offset", text),
                                         (length_units){metres_per_unit}, error);
    status = status == IKB_OK ? arena_status(&memory, error) : status;
    arena_free(memory);
    *offset = goal.offset;
    return status;
}

static void put_bvh_positions(setting *flat, arena *memory, const char *choice) {
    setting *rig = setting_find(flat, "rig");
    if (rig && rig->kind == SETTING_TEXT) {
        setting_remove(flat, "rig");
        put_in_section(flat, memory, "rig", "file", rig);
    }
    if (setting_get(setting_find(flat, "rig"), "file")) {
        put_in_section(flat, memory, "rig", "bvh_positions",
                       flag_value(memory, "--bvh-positions", choice));
    }
}

/* A report must not describe the scenario's own rig as if it had been used. */
static void note_other_rig(setting *flat, arena *memory, const char *rig) {
    setting *description = setting_find(flat, "description");
    const char *name = path_stem(memory, rig);
    if (description && description->text && name) {
        description->text = text_print(memory, "%s (but on the rig %s)", description->text, name);
    }
}

static setting *layer_of_flags(arena *memory, const scenario_overrides *given) {
    setting *layer = setting_new(memory, SETTING_MAP, &(setting){.source = "the command line"});
    setting_put(layer, "rig", flag_value(memory, "--rig", given->rig));
    setting_put(layer, "base", flag_value(memory, "--base", given->base));
    setting_put(layer, "start", flag_value(memory, "--start", given->start));
    setting_put(layer, "solvers", flag_list(memory, "--solver", given->solvers));
    setting_put(layer, "isa", flag_split(memory, "--isa", given->isas));
    setting_put(layer, "precision", flag_split(memory, "--precision", given->precisions));
    setting_put(layer, "threads", flag_split(memory, "--threads", given->threads));
    const struct {
        const char *section, *key, *flag, *text;
    } nested[] = {{"targets", "file", "--targets", given->targets},
                  {"targets", "columns", "--columns", given->columns},
                  {"targets", "from", "--grid", given->grid ? "grid" : NULL},
                  {"targets", "step", "--grid", given->grid},
                  {"targets", "orientations", "--orientations", given->orientations},
                  {"targets", "count", "--count", given->count},
                  {"targets", "seed", "--seed", given->seed},
                  {"targets", "folder", "--problems", given->problems},
                  {"collisions", "srdf", "--srdf", given->srdf},
                  {"collisions", "spheres", "--spheres", given->spheres},
                  {"collisions", "scene", "--scene", given->scene},
                  {"collisions", "self", "--self-collision", given->self_collision ? "true" : NULL},
                  {"start", "file", "--starts", given->starts},
                  {"tolerance", "position", "--tol-pos", given->tol_pos},
                  {"tolerance", "rotation", "--tol-rot", given->tol_rot}};
    for (size_t i = 0; i < COUNT_OF(nested); i++) {
        put_in_section(layer, memory, nested[i].section, nested[i].key,
                       flag_value(memory, nested[i].flag, nested[i].text));
    }
    return layer;
}

/* Paths, clips and a table with `frames` are tracked already. */
static ikb_status put_track(setting *flat, arena *memory, ikb_error *error) {
    const setting *targets = setting_get(flat, "targets");
    const setting *from = setting_get(targets, "from");
    if (setting_is(from, "path") || setting_is(from, "clip") || setting_get(targets, "frames")) {
        return IKB_OK;
    }
    if (!setting_get(targets, "file")) {
        return FAIL(error, IKB_BAD_INPUT, "--track follows a table; give one with --targets FILE");
    }
    put_in_section(flat, memory, "targets", "frames", flag_value(memory, "--track", "all"));
    return IKB_OK;
}

/* A key that holds a path, or a map with a `file`, as a map. */
static setting *as_file_map(setting *section, arena *memory, const char *key) {
    setting *value = setting_find(section, key);
    if (!value || value->kind != SETTING_MAP) {
        setting_remove(section, key);
        setting_put(section, key, setting_new(memory, SETTING_MAP, value ? value : section));
        setting_put(setting_find(section, key), "file", value);
    }
    return setting_find(section, key);
}

static setting *flag_path(arena *memory, const char *flag, const char *path) {
    return flag_value(memory, flag, path ? path_resolve(memory, path, NULL) : NULL);
}

static void put_character_files(setting *flat, arena *memory, const scenario_overrides *given) {
    put_in_section(flat, memory, "character", "terrain",
                   flag_path(memory, "--terrain", given->terrain));
    put_in_section(flat, memory, "character", "retarget",
                   flag_path(memory, "--retarget", given->retarget));
    if (given->terrain_size) {
        setting_put(as_file_map(setting_find(flat, "character"), memory, "terrain"), "size",
                    flag_split(memory, "--terrain-size", given->terrain_size));
    }
}

ikb_status layer_apply_overrides(setting *flat, arena *memory, const scenario_overrides *overrides,
                                 ikb_error *error) {
    if (overrides->start && overrides->starts) {
        return FAIL(error, IKB_BAD_INPUT, "give --start or --starts, but not both");
    }
    if (overrides->terrain_size && !overrides->terrain &&
        !setting_get(setting_get(flat, "character"), "terrain")) {
        return FAIL(error, IKB_BAD_INPUT,
                    "--terrain-size is that of a height map; give one with --terrain");
    }
    TRY(layer_apply(flat, memory, layer_of_flags(memory, overrides), NULL, error));
    TRY(overrides->track ? put_track(flat, memory, error) : IKB_OK);
    if (overrides->tips.count > 0) {
        setting_put(flat, "goals",
                    goals_for_tips(memory, setting_get(flat, "goals"), overrides->tips));
    }
    if (overrides->rig) {
        note_other_rig(flat, memory, overrides->rig);
    }
    if (overrides->targets) {
        forget_matches(setting_get(flat, "goals"));
    }
    put_in_goals(flat, memory, "match", flag_value(memory, "--match", overrides->match));
    put_in_goals(flat, memory, "offset", flag_split(memory, "--offset", overrides->offset));
    if (overrides->bvh_positions) {
        put_bvh_positions(flat, memory, overrides->bvh_positions);
    }
    /* A suite may mix scenarios that follow a clip with others, which --clip leaves alone. */
    const setting *targets = setting_get(flat, "targets");
    if (setting_is(setting_get(targets, "from"), "clip") ||
        (setting_get(targets, "file") && setting_get(targets, "frames"))) {
        put_in_section(flat, memory, "targets", "clip",
                       flag_value(memory, "--clip", overrides->clip));
        put_character_files(flat, memory, overrides);
    }
    return arena_status(memory, error);
}
