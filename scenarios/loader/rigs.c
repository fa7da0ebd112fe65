#include "scenarios/loader/rigs.h"

#include <unistd.h>

#include "base/embedded.h"
#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/loader/scenario.h"
#include "scenarios/settings/document.h"
#include "solvers/core/geometry.h"
#include "solvers/core/joint.h"
#include "solvers/core/suggest.h"

#define GENERATOR_NAMES "two-bone", "chain", "tree", "humanoid"

extern const embedded_file builtin_rigs[];

typedef ikb_status rig_generator(rig_draft *draft, const setting *options, ikb_error *error);

static const char *const generator_names[] = {GENERATOR_NAMES};
static rig_generator *const generators[] = {generate_two_bone, generate_chain, generate_tree,
                                            generate_humanoid};

ikb_status draft_reserve(rig_draft *draft, size_t capacity, ikb_error *error) {
    draft->joints = ARENA_NEW(draft->memory, ikb_joint, capacity);
    return draft->joints ? IKB_OK : FAIL_MEMORY(error);
}

ikb_joint *draft_add(rig_draft *draft, ikb_joint_kind kind, const char *name) {
    ikb_joint *joint = &draft->joints[draft->count];
    *joint = ikb_default_joint();
    joint->kind = kind;
    joint->name = name;
    joint->parent = draft->count++ - 1;
    return joint;
}

ikb_status draft_finish(ikb_rig **rig, const rig_draft *draft, ikb_error *error) {
    TRY(arena_status(draft->memory, error));
    return ikb_rig_create(rig, draft->joints, draft->count, error);
}

static rig_generator *find_generator(const char *name) {
    for (size_t i = 0; i < COUNT_OF(generators); i++) {
        if (strcmp(generator_names[i], name) == 0) {
            return generators[i];
        }
    }
    return NULL;
}

static const embedded_file *find_builtin_file(const char *name) {
    size_t length = strlen(name);
    for (const embedded_file *file = builtin_rigs; file->name; file++) {
        if (strncmp(file->name, name, length) == 0 && strcmp(file->name + length, ".yaml") == 0) {
            return file;
        }
    }
    return NULL;
}

bool rig_is_builtin(const char *name) {
    return find_generator(name) || find_builtin_file(name);
}

static ikb_status generate(asset **out, arena *memory, rig_generator *generator,
                           const setting *options, ikb_error *error) {
    rig_draft draft = {.memory = memory};
    ikb_rig *rig;
    TRY(generator(&draft, options, error));
    SETTING_TRY(options, error, draft_finish(&rig, &draft, error));
    TRY(asset_from_rig(out, rig, "generated", 1, error));
    if (generator == generate_humanoid) {
        quat_write((*out)->to_y_up, QUAT_IDENTITY);
    }
    return IKB_OK;
}

static ikb_status keep_implied(asset **built, const rig_draft *draft, ikb_error *error) {
    bool *implied = TRY_NEW(&(*built)->memory, bool, draft->count);
    if (!implied) {
        asset_destroy(*built);
        *built = NULL;
        return FAIL_MEMORY(error);
    }
    (*built)->implied = memcpy(implied, draft->implied, (size_t)draft->count * sizeof *implied);
    return IKB_OK;
}

static bool is_written_out(const setting *origin) {
    return strcmp(origin->key, "joints") == 0 || strcmp(origin->key, "dh") == 0;
}

static ikb_status build_written(asset **out, arena *memory, const setting *map, ikb_error *error) {
    static const double metres[] = {1, 0.01, 0.001, 0};
    int unit = 0;
    TRY(setting_choice(&unit, setting_get(map, "unit"), WORDS("m", "cm", "mm", "none"), error));
    const setting *table = setting_find(map, "dh");
    const setting *joints = table ? table : setting_find(map, "joints");
    rig_draft draft = {.memory = memory};
    ikb_rig *rig;
    TRY((table ? dh_read : joints_read)(&draft, joints, (length_units){metres[unit]}, error));
    SETTING_TRY(joints, error, draft_finish(&rig, &draft, error));
    TRY(asset_from_rig(out, rig, table ? "dh" : "yaml", metres[unit], error));
    return draft.implied ? keep_implied(out, &draft, error) : IKB_OK;
}

/* The one entry that says where the joints come from. */
static ikb_status find_origin(const setting **origin, const setting *map, ikb_error *error) {
    *origin = NULL;
    SETTING_EACH(entry, map) {
        if (!find_generator(entry->key) && !is_written_out(entry) &&
            strcmp(entry->key, "file") != 0) {
            continue;
        }
        if (*origin) {
            return SETTING_FAIL(entry, error, "the rig is already given by '%s'", (*origin)->key);
        }
        *origin = entry;
    }
    if (!*origin) {
        return SETTING_FAIL(
            map, error, "a rig needs one of file, joints, dh, two-bone, chain, tree and humanoid");
    }
    const setting *unit = setting_get(map, "unit");
    if (unit && !is_written_out(*origin)) {
        return SETTING_FAIL(unit, error, "only a rig written as 'joints' or 'dh' takes a unit");
    }
    return IKB_OK;
}

static ikb_status build_described(asset **out, arena *memory, const setting *map,
                                  const setting *origin, ikb_error *error) {
    rig_generator *generator = find_generator(origin->key);
    TRY(generator ? generate(out, memory, generator, setting_get(map, origin->key), error)
                  : build_written(out, memory, map, error));
    return robot_shapes_read(*out, map, error);
}

static ikb_status refuse_name(arena *memory, const char *source, ikb_error *error) {
    const char *stem = path_stem(memory, source);
    suggestion nearest = {.typed = stem};
    for (size_t i = 0; stem && i < COUNT_OF(generators); i++) {
        suggestion_offer(&nearest, generator_names[i]);
    }
    for (const embedded_file *file = builtin_rigs; stem && file->name; file++) {
        const char *name = path_stem(memory, file->name);
        suggestion_offer(&nearest, name ? name : file->name);
    }
    error_set(error, "'%s' is no file or built-in rig", source);
    suggestion_append(error, &nearest);
    return IKB_BAD_INPUT;
}

static ikb_status load_source(asset **out, arena *memory, const char *source,
                              const asset_options *options, ikb_error *error) {
    rig_generator *generator = find_generator(source);
    const embedded_file *builtin = find_builtin_file(source);
    if (generator) {
        return generate(out, memory, generator, NULL, error);
    }
    if (!builtin && !path_is_yaml(source)) {
        const char *name = strrchr(source, '/');
        bool is_bare_word = !strchr(name ? name : source, '.');
        return is_bare_word && access(source, F_OK) != 0 ? refuse_name(memory, source, error)
                                                         : asset_read(out, source, options, error);
    }
    setting *root;
    const setting *origin;
    TRY(builtin ? document_parse(&root, memory, builtin->text, builtin->name, error)
                : document_read(&root, memory, source, error));
    if (curobo_kinematics(root)) {
        return curobo_rig_read(out, memory, curobo_kinematics(root), error);
    }
    TRY(setting_keys(
        root,
        WORDS("name", "description", "unit", "joints", "dh", "shapes", "disable", GENERATOR_NAMES),
        error));
    TRY(find_origin(&origin, root, error));
    return build_described(out, memory, root, origin, error);
}

ikb_status rig_load(asset **out, const char *source, const asset_options *options,
                    ikb_error *error) {
    arena memory = {0};
    *out = NULL;
    ikb_status status = load_source(out, &memory, source, options, error);
    arena_free(memory);
    if (status != IKB_OK) {
        asset_destroy(*out);
        *out = NULL;
    }
    return status;
}

ikb_status rig_read_bvh_positions(asset_options *options, const setting *value, ikb_error *error) {
    int positions = BVH_GUESS;
    TRY(setting_choice(&positions, value, WORDS(BVH_POSITIONS_NAMES), error));
    options->bvh_positions = (bvh_positions)positions;
    return IKB_OK;
}

ikb_status rig_from_setting(asset **out, arena *memory, const setting *value, ikb_error *error) {
    const setting *file = value;
    asset_options options = {0};
    if (value->kind != SETTING_TEXT) {
        TRY(setting_keys(value,
                         WORDS("file", "base", "bvh_positions", "unit", "joints", "dh", "shapes",
                               "disable", GENERATOR_NAMES),
                         error));
        TRY(find_origin(&file, value, error));
        if (strcmp(file->key, "file") != 0) {
            return build_described(out, memory, value, file, error);
        }
        TRY(setting_expect(file, SETTING_TEXT, error));
        TRY(rig_read_bvh_positions(&options, setting_get(value, "bvh_positions"), error));
    }
    SETTING_TRY(file->line > 0 ? file : NULL, error,
                load_source(out, memory, file->text, &options, error));
    return robot_shapes_read(*out, value, error);
}
