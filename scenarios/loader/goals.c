/* A scenario's base and goals. */
#include <stdlib.h>

#include "scenarios/characters/scene.h"
#include "scenarios/loader/task_draft.h"
#include "solvers/core/goal.h"
#include "solvers/core/joint.h"
#include "solvers/core/route.h"

enum { GOAL_LIMIT = 1024, LEAVES_SHOWN = 12 };

#define BONE_PREFIX "bone:" /* before a name that would otherwise mean a role */

#define GOAL_KEYS                                                                                  \
    "tip", "match", "position_weight", "rotation_weight", "pole", "pole_angle", "chain_length",    \
        "soften", "stretch", "forward", "up", "offset", "relative_to", "tolerance", "within"

ikb_status draft_find_link(int *joint, const task_draft *draft, const setting *name,
                           ikb_error *error) {
    const ikb_rig *rig = draft->owner->asset->rig;
    const character_scene *character = draft->owner->character;
    const char *text = character && name ? name->text : NULL;
    if (text && strncmp(text, BONE_PREFIX, strlen(BONE_PREFIX)) == 0 &&
        ikb_rig_find_link(rig, text) < 0) {
        setting bone = *name;
        bone.text += strlen(BONE_PREFIX);
        return setting_link(joint, &bone, rig, error);
    }
    if (text) {
        SETTING_TRY(name, error, character_find_role(joint, character, name->text, error));
        if (*joint >= 0) {
            return IKB_OK;
        }
    }
    return setting_link(joint, name, rig, error);
}

/* Whether a chain can run from the base to this link. */
static ikb_status check_route(const task_draft *draft, int end, const setting *place,
                              ikb_error *error) {
    const asset *source = draft->owner->asset;
    const char *link = ikb_rig_joint(source->rig, end)->link;
    const char *obstacle = setting_is(setting_get(draft->root, "root"), "free") ? "a free root"
                           : draft->owner->config->source == FROM_CLIP ? "a character's clip"
                                                                       : NULL;
    if (obstacle && route_fork(source->rig, draft->base, end) != draft->base) {
        return SETTING_FAIL(place, error, "'%s' is not below the base '%s', as it must be with %s",
                            link, ikb_rig_joint(source->rig, draft->base)->link, obstacle);
    }
    SETTING_TRY(place, error, asset_check_chain(source, draft->base, end, error));
    return IKB_OK;
}

static ikb_status add_goal(task_draft *draft, int tip, const setting *keys, ikb_error *error) {
    const setting *place = keys ? keys : draft->root;
    if (draft->goal_count == GOAL_LIMIT) {
        return SETTING_FAIL(place, error, "there are more than %d goals", GOAL_LIMIT);
    }
    if (tip == draft->base) {
        return SETTING_FAIL(place, error, "'%s' is both the tip and the base",
                            ikb_rig_joint(draft->owner->asset->rig, tip)->link);
    }
    TRY(check_route(draft, tip, place, error));
    goal_draft *added = &draft->goals[draft->goal_count++];
    *added = (goal_draft){ikb_default_goal(), keys, 1};
    added->goal.tip = tip;
    return IKB_OK;
}

static ikb_status add_leaf_goals(task_draft *draft, const setting *keys, ikb_error *error) {
    enum { OUTSIDE, LEAF, INNER };
    const ikb_rig *rig = draft->owner->asset->rig;
    int count = ikb_rig_joint_count(rig);
    char *standing = ARENA_NEW(draft->memory, char, count);
    if (!standing) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        int parent = ikb_rig_joint(rig, i)->parent;
        bool parent_is_inside = parent >= 0 && standing[parent] != OUTSIDE;
        standing[i] = parent == draft->base || parent_is_inside ? LEAF : OUTSIDE;
        if (parent_is_inside) {
            standing[parent] = INNER;
        }
    }
    for (int i = 0; i < count; i++) {
        TRY(standing[i] == LEAF ? add_goal(draft, i, keys, error) : IKB_OK);
    }
    return IKB_OK;
}

/* On the tips that the rig's file names, or else on every end below the base. */
static ikb_status add_usual_goals(task_draft *draft, const setting *keys, ikb_error *error) {
    const asset *source = draft->owner->asset;
    for (int i = 0; i < source->own_tip_count; i++) {
        TRY(add_goal(draft, source->own_tips[i], keys, error));
    }
    return source->own_tip_count > 0 ? IKB_OK : add_leaf_goals(draft, keys, error);
}

/* A goal on each foot, which moves that leg alone. */
static ikb_status add_foot_goals(task_draft *draft, const setting *name, const setting *keys,
                                 ikb_error *error) {
    int count = 0;
    for (int foot, joints; (foot = character_foot(&joints, draft->owner->character, count)) >= 0;
         count++) {
        TRY(add_goal(draft, foot, keys, error));
        ikb_goal *goal = &draft->goals[draft->goal_count - 1].goal;
        goal->chain_length = joints;
        /* A leg that ends in a bare point has no ankle to turn. */
        bool turns = ikb_rig_joint(draft->owner->asset->rig, foot)->kind != IKB_FIXED;
        draft->goals[draft->goal_count - 1].lacks_rotation = !turns;
    }
    return count > 0 ? IKB_OK
                     : SETTING_FAIL(name, error, "the tip 'feet' needs character: {feet: {}}");
}

static ikb_status add_goals(task_draft *draft, const setting *keys, ikb_error *error) {
    TRY(setting_keys(keys, WORDS(GOAL_KEYS), error));
    const setting *tips = setting_get(keys, "tip");
    if (!tips) {
        return add_usual_goals(draft, keys, error);
    }
    SETTING_EACH_OF(name, tips) {
        if (setting_is(name, "feet") && ikb_rig_find_link(draft->owner->asset->rig, "feet") < 0) {
            TRY(add_foot_goals(draft, name, keys, error));
            continue;
        }
        int tip = 0;
        TRY(draft_find_link(&tip, draft, name, error));
        TRY(add_goal(draft, tip, keys, error));
    }
    return IKB_OK;
}

static const char *tip_name(const task_draft *draft, int goal) {
    return ikb_rig_joint(draft->owner->asset->rig, draft->goals[goal].goal.tip)->link;
}

/* Without `goals`, the tips are those that the rig's file names, or else its only end. `keys` are
 * what flags say of them, or NULL. */
static ikb_status add_only_goal(task_draft *draft, const setting *keys, ikb_error *error) {
    TRY(add_usual_goals(draft, keys, error));
    if (draft->goal_count <= 1 || draft->owner->asset->own_tip_count > 0) {
        return IKB_OK;
    }
    error_set(error, "name a tip, with --tip or under 'goals'; the rig ends in");
    for (int g = 0; g < draft->goal_count && g < LEAVES_SHOWN; g++) {
        error_append(error, "%s '%s'", g > 0 ? "," : "", tip_name(draft, g));
    }
    error_append(error, "%s", draft->goal_count > LEAVES_SHOWN ? " and more" : "");
    setting_locate(draft->root, error);
    return IKB_BAD_INPUT;
}

static ikb_status read_table(task_draft *draft, ikb_error *error) {
    const setting *targets = setting_get(draft->root, "targets");
    const setting *file;
    table_options options = {.metres_per_unit = draft->units.metres_per_unit,
                             .has_frames = setting_get(targets, "frames") != NULL};
    const character_scene *character = draft->owner->character;
    if (options.has_frames && draft->owner->asset->metres_per_unit > 0) {
        /* A track is of this very character, and is not scaled with its height. */
        options.metres_per_unit = draft->owner->asset->metres_per_unit;
    }
    TRY(setting_require(&file, targets, "file", error));
    TRY(setting_expect(file, SETTING_TEXT, error));
    TRY(setting_text(&options.columns, setting_get(targets, "columns"), error));
    const char **tips = ARENA_NEW(draft->memory, const char *, draft->goal_count);
    const char **roles = ARENA_NEW(draft->memory, const char *, draft->goal_count);
    options.other_names = roles;
    if (!tips || !roles) {
        return FAIL_MEMORY(error);
    }
    for (int g = 0; g < draft->goal_count; g++) {
        int tip = draft->goals[g].goal.tip;
        tips[g] =
            options.has_frames && character_plans_steps(character, tip) ? NULL : tip_name(draft, g);
        roles[g] = character_role_of(character, tip);
    }
    SETTING_TRY(file->line > 0 ? file : NULL, error,
                targets_read(&draft->owner->config->table, file->text, tips, draft->goal_count,
                             &options, error));
    return IKB_OK;
}

static ikb_status read_match(ikb_goal *goal, const problem_config *config, int index,
                             const setting *value, ikb_error *error) {
    bool lacks_rotation = config->source == FROM_FILE && !config->table.has_rotation[index];
    int match =
        lacks_rotation || source_is_volume(config->source) ? IKB_MATCH_POSITION : IKB_MATCH_POSE;
    TRY(setting_choice(&match, value, WORDS(MATCH_NAMES), error));
    goal->match = (ikb_match)match;
    if (lacks_rotation && goal_matches_rotation(goal)) {
        return SETTING_FAIL(value, error, "the table of targets has no rotation for this goal");
    }
    return IKB_OK;
}

static ikb_status read_pole(ikb_goal *goal, const task_draft *draft, int index,
                            const setting *value, ikb_error *error) {
    problem_config *config = draft->owner->config;
    if (value && value->kind == SETTING_LIST) {
        goal->has_pole = config->poles[index].is_given = true;
        return setting_point(config->poles[index].point, value, draft->units, error);
    }
    bool from_table = config->source == FROM_FILE;
    goal->has_pole = from_table ? config->table.has_pole[index] : goal->has_pole;
    TRY(setting_flag(&goal->has_pole, value, error));
    if (goal->has_pole && from_table && !config->table.has_pole[index]) {
        return SETTING_FAIL(value, error,
                            "the table of targets has no pole for this goal; give [x, y, z]");
    }
    return IKB_OK;
}

static ikb_status read_reference(ikb_goal *goal, const task_draft *draft, const setting *name,
                                 ikb_error *error) {
    TRY(draft_find_link(&goal->relative_to, draft, name, error));
    return name ? check_route(draft, goal->relative_to, name, error) : IKB_OK;
}

static ikb_status read_goal(task_draft *draft, int index, ikb_error *error) {
    const setting *keys = draft->goals[index].keys;
    ikb_goal *goal = &draft->goals[index].goal;
    if (draft->owner->character) {
        character_prepare_goal(draft->owner->character, goal);
    }
    TRY(read_match(goal, draft->owner->config, index, setting_get(keys, "match"), error));
    if (draft->goals[index].lacks_rotation && !setting_get(keys, "match")) {
        goal->match = IKB_MATCH_POSITION;
    }
    TRY(goal_read_offset(goal, setting_get(keys, "offset"), draft->units, error));
    TRY(read_reference(goal, draft, setting_get(keys, "relative_to"), error));
    TRY(read_pole(goal, draft, index, setting_get(keys, "pole"), error));
    TRY(setting_number(&goal->position_weight, setting_get(keys, "position_weight"), 1e-9, 1e9,
                       error));
    TRY(setting_number(&goal->rotation_weight, setting_get(keys, "rotation_weight"), 1e-9, 1e9,
                       error));
    TRY(setting_angle(&goal->pole_angle, setting_get(keys, "pole_angle"), error));
    TRY(setting_integer(&goal->chain_length, setting_get(keys, "chain_length"), 0, RIG_JOINT_LIMIT,
                        error));
    TRY(setting_number(&goal->soften, setting_get(keys, "soften"), 0, 0.99, error));
    TRY(setting_number(&draft->goals[index].stretch, setting_get(keys, "stretch"), 1, 10, error));
    TRY(setting_direction(goal->forward, setting_get(keys, "forward"), error));
    return setting_direction(goal->up, setting_get(keys, "up"), error);
}

static ikb_status read_tips(task_draft *draft, ikb_error *error) {
    const setting *goals = setting_get(draft->root, "goals");
    draft->goals = ARENA_NEW(draft->memory, goal_draft, GOAL_LIMIT);
    if (!draft->goals) {
        return FAIL_MEMORY(error);
    }
    bool is_implied = !goals || (goals->kind == SETTING_MAP && goals->line == 0);
    TRY(is_implied ? add_only_goal(draft, goals, error) : IKB_OK);
    SETTING_EACH_OF(keys, is_implied ? NULL : goals) {
        TRY(add_goals(draft, keys, error));
    }
    if (draft->goal_count == 0) {
        return SETTING_FAIL(goals ? goals : draft->root, error,
                            "a scenario needs a goal, and no link is below its base: name a tip");
    }
    return IKB_OK;
}

ikb_status goals_read(task_draft *draft, ikb_error *error) {
    problem_config *config = draft->owner->config;
    const setting *base = setting_get(draft->root, "base");
    const setting *base_in_rig = setting_get(setting_get(draft->root, "rig"), "base");
    if (base && base_in_rig) {
        return SETTING_FAIL(base_in_rig, error, "the scenario already gives a base");
    }
    const asset *source = draft->owner->asset;
    draft->base = source->own_base ? ikb_rig_find_link(source->rig, source->own_base) : -1;
    TRY(draft_find_link(&draft->base, draft, base ? base : base_in_rig, error));
    TRY(read_tips(draft, error));
    TRY(config->source == FROM_FILE ? read_table(draft, error) : IKB_OK);
    config->poles = TRY_NEW(&draft->owner->memory, fixed_pole, draft->goal_count);
    if (!config->poles) {
        return FAIL_MEMORY(error);
    }
    for (int g = 0; g < draft->goal_count; g++) {
        TRY(read_goal(draft, g, error));
    }
    return IKB_OK;
}
