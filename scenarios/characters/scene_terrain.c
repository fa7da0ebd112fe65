/* Lays the user's terrain under a scene. A wrong unit, axis or place is the usual mistake, and
 * shows as a path that misses the terrain or meets a cliff. */
#include <stdlib.h>

#include "base/warnings.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/characters/target_track.h"

#define GENERATED_PACE 1.3 /* metres a second, at most */
#define STRIDE 0.4
#define HIGHEST_STEP 0.6 /* within a stride */

enum { PATH_SAMPLES = 200 };

/* Where the figure is, at even times through all of its motion. */
static ikb_status trace_path(vec3 *path, const character_scene *self, ikb_error *error) {
    const recording *followed = &self->recording;
    const character_options *options = &self->options;
    bool walks = options->motion == MOTION_WALK || options->motion == MOTION_PLAY;
    double distance = walks ? GENERATED_PACE * options->frames / options->rate : 0;
    pose_editor figure = {self->rig, self->body, followed->stage,
                          TRY_NEW(NULL, double, ikb_rig_pose_size(self->rig))};
    if (!figure.pose) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < PATH_SAMPLES; i++) {
        double share = i / (PATH_SAMPLES - 1.0);
        path[i] = vec3_scale(STAGE_FORWARD, share * distance);
        if (self->track) {
            path[i] = track_standing_place(self, (size_t)(share * (double)(self->track->count - 1)))
                          .position;
        } else if (recording_exists(followed)) {
            walk_cycle_sample(&figure, followed, mix(followed->begin, followed->end, share));
            path[i] = self->body
                          ? editor_link(&figure, (int)fmax(followed->player.hips, 0)).position
                          : legs_centre(&self->legs, &figure);
        }
    }
    free(figure.pose);
    return IKB_OK;
}

static double highest_step(const landscape *ground, const vec3 *path) {
    double most = 0;
    for (int i = 0; i < PATH_SAMPLES; i++) {
        double height = landscape_height(ground, path[i]);
        for (int k = i + 1; k < PATH_SAMPLES && vec3_distance(path[i], path[k]) < STRIDE; k++) {
            most = fmax(most, fabs(landscape_height(ground, path[k]) - height));
        }
    }
    return most;
}

static ikb_status check_path(const character_scene *self, const vec3 *path, const setting *given,
                             ikb_error *error) {
    const landscape *ground = &self->own_ground;
    int beside = 0;
    int first_beside = 0;
    for (int i = 0; i < PATH_SAMPLES; i++) {
        beside += !landscape_spans(ground, path[i]);
        first_beside = beside == 0 ? i + 1 : first_beside;
    }
    vec3 size = vec3_sub(ground->upper, ground->lower);
    ikb_error advice;
    error_set(&advice,
              "beside a figure of 1.8 m it is %.3g m wide, %.3g m deep and %.3g m high, so check "
              "its %s and 'position'",
              size.x, size.z, size.y, ground->map.samples ? "'size'" : "'unit', 'up'");
    if (beside == PATH_SAMPLES) {
        return SETTING_FAIL(given, error, "the figure is never over the terrain; %s",
                            advice.message);
    }
    double step = highest_step(ground, path);
    if (step > HIGHEST_STEP) {
        warn_user("the terrain rises or falls by %.2g m within one step; %s", step, advice.message);
    } else if (beside > 0) {
        double period = self->recording.cycle.period;
        bool is_later = period > 0 && first_beside * self->recording.end > PATH_SAMPLES * period;
        warn_user("%sthe figure goes beyond the terrain, whose edges are continued; %s",
                  is_later ? "where its cycle is repeated, " : "", advice.message);
    }
    return IKB_OK;
}

ikb_status character_scene_lay_terrain(character_scene *self, const setting *section,
                                       ikb_error *error) {
    const setting *given = setting_get(section, "terrain");
    if (!given) {
        return IKB_OK;
    }
    const stage *space = &self->recording.stage;
    double stated = self->skeleton->metres_per_unit;
    TRY(landscape_read(&self->own_ground, given, space,
                       stated > 0 ? stated : 1 / space->units_per_metre, error));
    vec3 path[PATH_SAMPLES];
    TRY(trace_path(path, self, error));
    return check_path(self, path, given, error);
}
