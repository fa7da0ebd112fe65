#include "scenarios/loader/listed_starts.h"

#include <inttypes.h>

#include "base/warnings.h"

/* A count may use only the first rows of a table of targets, and the starts go with all of them. */
static ikb_status choose_span(scenario *self, const char *path, ikb_error *error) {
    problem_config *config = self->config;
    uint64_t rows = config->starts.count;
    uint64_t frames = (uint64_t)self->frames;
    uint64_t all = config->source == FROM_FILE ? config->table.count : self->count;
    if (rows == 1) {
        config->start_span = UINT64_MAX;
    } else if (rows == all || rows == self->count) {
        config->start_span = 1;
    } else if (rows * frames == all || rows * frames == self->count) {
        config->start_span = frames;
    } else {
        error_set(error, "%s has %" PRIu64 " starts for %" PRIu64 " targets", path, rows, all);
        error_append(error, "%s; give one start in all, or one for each target%s",
                     frames == 1            ? ""
                     : self->count > frames ? " in clips"
                                            : " of one path",
                     frames > 1 && self->count > frames ? " or for each clip" : "");
        return IKB_BAD_INPUT;
    }
    return IKB_OK;
}

static ikb_status check_order(const pose_table *starts, const char *path, ikb_error *error) {
    for (size_t row = 1; starts->problem && row < starts->count; row++) {
        if (!(starts->problem[row] > starts->problem[row - 1])) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s: problem %g follows problem %g; starts must be in the order of the "
                        "targets",
                        path, starts->problem[row], starts->problem[row - 1]);
        }
    }
    return IKB_OK;
}

/* Leaves the scenario's own start at the last row. */
static void bring_within_limits(problem_config *config, const ikb_rig *rig, const char *path) {
    const double rounding = 1e-3;
    size_t size = (size_t)ikb_rig_pose_size(rig);
    size_t moved = 0;
    for (size_t row = 0; row < config->starts.count; row++) {
        double *pose = config->starts.poses + row * size;
        double furthest = 0;
        ikb_pose_clamp(memcpy(config->start, pose, size * sizeof *pose), rig);
        for (size_t i = 0; i < size; i++) {
            furthest = fmax(furthest, fabs(fabs(pose[i]) - fabs(config->start[i])));
            pose[i] = config->start[i];
        }
        moved += furthest > rounding;
    }
    if (moved > 0) {
        warn_user("%s: moving %zu of its %zu starts within the limits; if they are in degrees, "
                  "name the columns 'JOINT (deg)'",
                  path, moved, config->starts.count);
    }
}

ikb_status listed_starts_read(scenario *self, const setting *start, length_units units,
                              ikb_error *error) {
    problem_config *config = self->config;
    const ikb_rig *rig = ikb_task_rig(self->task);
    const setting *file = setting_get(start, "file");
    const setting *place = file->line > 0 ? file : NULL;
    table_options options = {.metres_per_unit = units.metres_per_unit};
    TRY(setting_keys(start, WORDS("file", "columns"), error));
    TRY(setting_expect(file, SETTING_TEXT, error));
    TRY(setting_text(&options.columns, setting_get(start, "columns"), error));
    if (config->source == FROM_CLIP) {
        return SETTING_FAIL(file, error, "a character's clips start from its own motion");
    }
    SETTING_TRY(place, error,
                poses_read(&config->starts, file->text, rig, TABLE_OF_STARTS, &options, error));
    SETTING_TRY(place, error, check_order(&config->starts, file->text, error));
    SETTING_TRY(place, error, choose_span(self, file->text, error));
    bring_within_limits(config, rig, file->text);
    config->start_rule = START_FROM_TABLE;
    return IKB_OK;
}

ikb_status listed_starts_cover(const scenario *of, uint64_t end, ikb_error *error) {
    const problem_config *config = of->config;
    if (config->start_rule != START_FROM_TABLE || end == 0 ||
        (end - 1) / config->start_span < config->starts.count) {
        return IKB_OK;
    }
    return FAIL(error, IKB_BAD_INPUT, "the table of '%s' has only %zu starts", of->name,
                config->starts.count);
}

const double *listed_start(const scenario *of, uint64_t problem) {
    size_t size = (size_t)ikb_rig_pose_size(ikb_task_rig(of->task));
    return of->config->starts.poses + problem / of->config->start_span * size;
}
