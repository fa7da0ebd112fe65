#include "scenarios/loader/problem_config.h"

#include "scenarios/characters/scene.h"
#include "scenarios/loader/grid.h"
#include "scenarios/loader/listed_starts.h"
#include "scenarios/loader/rigs.h"
#include "scenarios/loader/tracking.h"
#include "solvers/core/route.h"

#define COUNT_LIMIT UINT64_C(10000000000) /* whose verdicts take 200 GB for each variant */

enum { DEFAULT_COUNT = 1000, DEFAULT_PATH_FRAMES = 100 };

static bool key_applies(const char *key, target_source source) {
    const struct {
        const char *key;
        bool applies;
    } special[] = {{"radius", source_is_volume(source)},
                   {"frames", source == FROM_PATH || source == FROM_FILE},
                   {"frame_time", source == FROM_PATH || source == FROM_FILE},
                   {"speed", source == FROM_PATH},
                   {"clip", source == FROM_CLIP || source == FROM_FILE},
                   {"file", source == FROM_FILE},
                   {"columns", source == FROM_FILE},
                   {"folder", source == FROM_REQUESTS},
                   {"sequence", source == FROM_POSES}};
    for (size_t i = 0; i < COUNT_OF(special); i++) {
        if (strcmp(key, special[i].key) == 0) {
            return special[i].applies;
        }
    }
    return source == FROM_GRID || !is_grid_key(key);
}

ikb_status problem_config_read_source(problem_config *config, const setting *targets,
                                      ikb_error *error) {
    const char *const *names = WORDS("poses", "ball", "shell", "beyond", "singular", "path", "clip",
                                     "file", "motionbenchmaker", "grid");
    int source = setting_get(targets, "file")     ? FROM_FILE
                 : setting_get(targets, "folder") ? FROM_REQUESTS
                                                  : FROM_POSES;
    TRY(setting_keys(targets,
                     WORDS("from", "count", "seed", "radius", "frames", "frame_time", "speed",
                           "clip", "file", "columns", "folder", "sequence", GRID_KEYS),
                     error));
    TRY(setting_choice(&source, setting_get(targets, "from"), names, error));
    config->source = (target_source)source;
    SETTING_EACH(entry, targets) {
        if (entry->kind != SETTING_EMPTY && !key_applies(entry->key, config->source)) {
            return SETTING_FAIL(entry, error, "does not apply to targets with 'from: %s'",
                                names[source]);
        }
    }
    int is_halton = 0;
    TRY(setting_choice(&is_halton, setting_get(targets, "sequence"), WORDS("random", "halton"),
                       error));
    config->is_halton = is_halton;
    return IKB_OK;
}

static ikb_status read_radius(problem_config *config, const setting *value, ikb_error *error) {
    static const double usual[][2] = {
        [FROM_BALL] = {0, 1}, [FROM_SHELL] = {0.9, 1}, [FROM_BEYOND] = {1.1, 1.5}};
    double *radius = memcpy(config->radius, usual[config->source], sizeof config->radius);
    TRY(setting_numbers(radius, 2, value, error));
    if (radius[0] < 0 || radius[0] > radius[1] || radius[1] > 1e6) {
        return SETTING_FAIL(value, error, "expected [inner, outer], with 0 <= inner <= outer");
    }
    return IKB_OK;
}

static ikb_status read_path(scenario *self, const setting *targets, ikb_error *error) {
    self->frames = DEFAULT_PATH_FRAMES;
    self->config->speed = 1;
    TRY(setting_integer(&self->frames, setting_get(targets, "frames"), 2, PATH_FRAME_LIMIT, error));
    TRY(setting_number(&self->config->speed, setting_get(targets, "speed"), 0, 1000, error));
    TRY(tracking_read_frame_time(self, targets, error));
    uint64_t frames = (uint64_t)self->frames;
    self->count = (self->count + frames - 1) / frames * frames;
    return IKB_OK;
}

static ikb_status read_targets(scenario *self, const setting *targets, ikb_error *error) {
    problem_config *config = self->config;
    self->count = config->source == FROM_FILE ? config->table.count : DEFAULT_COUNT;
    self->seed = 1;
    self->frames = 1;
    TRY(setting_count(&self->count, setting_get(targets, "count"), 1, COUNT_LIMIT, error));
    TRY(setting_count(&self->seed, setting_get(targets, "seed"), 0, UINT64_MAX, error));
    if (config->source == FROM_FILE && self->count > config->table.count) {
        self->count = config->table.count;
    }
    if (config->source == FROM_FILE) {
        return tracking_read_table(self, targets, error);
    }
    if (config->source == FROM_SINGULAR) {
        SETTING_TRY(targets, error,
                    singularities_find(&config->singularities, &self->memory, self->task,
                                       config->start, error));
    }
    if (source_is_volume(config->source)) {
        return read_radius(config, setting_get(targets, "radius"), error);
    }
    return config->source == FROM_PATH ? read_path(self, targets, error) : IKB_OK;
}

static ikb_status read_start_values(double *pose, const ikb_rig *rig, const setting *values,
                                    length_units units, ikb_error *error) {
    SETTING_EACH(value, values) {
        int joint = ikb_rig_find_joint(rig, value->key);
        const setting name = setting_key_of(value);
        TRY(joint < 0 ? setting_link(&joint, &name, rig, error) : IKB_OK);
        int offset = ikb_rig_pose_offset(rig, joint);
        TRY(joint_read_value(offset < 0 ? pose : pose + offset, ikb_rig_joint(rig, joint), value,
                             units, error));
        route_convert_values(pose + offset, ikb_rig_joint(rig, joint));
    }
    return IKB_OK;
}

ikb_status start_refuse_animation(const setting *start, ikb_error *error) {
    return SETTING_FAIL(start, error,
                        "there is no animation to start from; that needs a character, with "
                        "targets from its clip or from a table with --track");
}

static ikb_status read_start(scenario *self, const setting *start, length_units units,
                             ikb_error *error) {
    enum { REST, MID, RANDOM, ANIMATION };
    problem_config *config = self->config;
    const ikb_rig *rig = ikb_task_rig(self->task);
    config->start = TRY_NEW(&self->memory, double, ikb_rig_pose_size(rig));
    if (!config->start) {
        return FAIL_MEMORY(error);
    }
    bool has_values = start && start->kind == SETTING_MAP;
    int choice = has_values ? REST : MID;
    TRY(setting_choice(&choice, has_values ? NULL : start,
                       WORDS("rest", "mid", "random", "animation"), error));
    if (choice == ANIMATION && !self->character) {
        return start_refuse_animation(start, error);
    }
    (choice == REST ? ikb_pose_zero : ikb_pose_mid)(config->start, rig);
    TRY(read_start_values(config->start, rig, start, units, error));
    ikb_pose_clamp(config->start, rig);
    config->start_rule = choice == RANDOM ? START_RANDOM : START_FIXED;
    if (choice == ANIMATION) {
        config->start_rule = START_FROM_ANIMATION;
        SETTING_TRY(start, error, character_start_from_animation(self->character, error));
    }
    if (!start && config->source == FROM_PATH) {
        config->start_rule = START_ON_PATH;
    }
    if (!start && config->source == FROM_REQUESTS) {
        config->start_rule = START_OF_REQUEST;
    }
    return IKB_OK;
}

ikb_status problem_config_read(scenario *self, const setting *root, length_units units,
                               ikb_error *error) {
    problem_config *config = self->config;
    config->has_blend = setting_get(root, "blend") != NULL;
    TRY(setting_number(&config->blend, setting_get(root, "blend"), 0, 1, error));
    const setting *start = setting_get(root, "start");
    bool is_listed = setting_get(start, "file") != NULL;
    TRY(read_start(self, is_listed ? NULL : start, units, error));
    TRY(read_targets(self, setting_get(root, "targets"), error));
    if (config->source == FROM_GRID) {
        TRY(grid_read(self, setting_get(root, "targets"), units, error));
    }
    return is_listed ? listed_starts_read(self, start, units, error) : IKB_OK;
}
