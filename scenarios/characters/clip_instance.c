/* A clip instance is made in stages: the source motion, its footing, then its attachments. */
#include "scenarios/characters/clip_instance.h"

#include <stdlib.h>

#include "scenarios/characters/footing.h"
#include "scenarios/characters/motion_generator.h"
#include "scenarios/characters/scene_parts.h"
#include "scenarios/characters/spaces.h"
#include "scenarios/characters/target_track.h"

/* Seconds made before and after a clip on rough ground, so that every swing has both footholds. */
#define FOOTING_MARGIN 0.7

static size_t pose_bytes(const clip_instance *self) {
    return (size_t)ikb_rig_pose_size(self->rig) * sizeof(double);
}

static void generate(clip_instance *self, frame *soles, motion_generator *generator,
                     motion_kind motion, int margin) {
    for (int f = 0; f < self->frames; f++) {
        if (motion == MOTION_CIRCLE && f >= CIRCLE_LAP_FRAMES) {
            memcpy(clip_instance_pose(self, f), clip_instance_pose(self, f - CIRCLE_LAP_FRAMES),
                   pose_bytes(self));
        } else {
            generator->editor = clip_instance_editor(self, f);
            generator->frame_index = f;
            generator->time = (f - margin) * self->frame_time;
            generator->share = (f - margin) / (self->frames - 2 * margin - 1.0);
            generator_perform(generator, motion);
        }
        memcpy(soles + 2 * f, generator->soles, sizeof generator->soles);
    }
}

/* Moves a recording to the origin and turns it to travel along Z, the way that stairs run. On
 * the user's terrain it keeps its own path. */
static void lead_to_terrain(clip_instance *self, frame *soles, int margin) {
    pose_editor first = clip_instance_editor(self, margin);
    pose_editor last = clip_instance_editor(self, self->frames - margin - 1);
    frame place = editor_standing_place(&first);
    vec3 travel = vec3_sub(editor_standing_place(&last).position, place.position);
    if (vec3_length(travel) > 0.3) {
        place.rotation = quat_about(STAGE_UP, atan2(travel.x, travel.z));
    }
    for (int f = 0; f < self->frames; f++) {
        pose_editor figure = clip_instance_editor(self, f);
        if (!self->ground.own) {
            editor_move(&figure, frame_inverse(place));
        }
        soles[2 * f] = editor_sole(&figure, SIDE_LEFT);
        soles[2 * f + 1] = editor_sole(&figure, SIDE_RIGHT);
    }
}

/* Under a table of targets and with no clip, the figure stands still where the table begins. */
static void stand_at_track(clip_instance *self, frame *soles, const character_scene *scene,
                           clip_request wanted) {
    motion_generator generator = {.editor = clip_instance_editor(self, 0)};
    frame place = track_standing_place(scene, wanted.number * (size_t)wanted.frames);
    ikb_pose_zero(self->poses, self->rig);
    if (self->body && self->body->root >= 0) {
        generator_stand(&generator);
        editor_move(&generator.editor, place);
    }
    for (int f = 0; f < self->frames; f++) {
        memmove(clip_instance_pose(self, f), self->poses, pose_bytes(self));
        soles[2 * f] = frame_mul(place, generator.soles[SIDE_LEFT]);
        soles[2 * f + 1] = frame_mul(place, generator.soles[SIDE_RIGHT]);
    }
}

static ikb_status make_motion(clip_instance *self, frame *soles, const character_scene *scene,
                              clip_request wanted, int margin, ikb_error *error) {
    bool needs_footing = self->ground.kind != TERRAIN_FLAT;
    if (recording_exists(&scene->recording)) {
        recording_play(self, &scene->recording, wanted, margin);
        if (needs_footing) {
            lead_to_terrain(self, soles, margin);
        }
    } else if (scene->track) {
        stand_at_track(self, soles, scene, wanted);
    } else {
        motion_generator generator = {
            .ground = self->ground, .seed = wanted.seed * 2, .clip = wanted.number};
        generate(self, soles, &generator, scene->options.motion, margin);
        needs_footing |= generator_walks(&generator, scene->options.motion);
        self->has_table = scene->options.motion == MOTION_LEAN &&
                          limb_exists(humanoid_any_limb(self->body, LIMB_ARM));
    }
    TRY(needs_footing ? footing_apply(self, soles, error) : IKB_OK);
    self->frames = wanted.frames;
    memmove(self->poses, clip_instance_pose(self, margin), (size_t)self->frames * pose_bytes(self));
    return IKB_OK;
}

static trackers read_trackers(const pose_editor *figure) {
    const int *roles = figure->body->roles;
    return (trackers){editor_link(figure, roles[ROLE_HEAD]),
                      {editor_link(figure, roles[ROLE_HAND + SIDE_LEFT]).position,
                       editor_link(figure, roles[ROLE_HAND + SIDE_RIGHT]).position}};
}

/* The planned legs take the place of the source's, which nothing sees from here on. */
static ikb_status take_steps(clip_instance *self, const character_scene *scene, clip_request wanted,
                             ikb_error *error) {
    self->steps = TRY_NEW(NULL, step_plan, self->frames);
    if (!self->steps) {
        return FAIL_MEMORY(error);
    }
    stepper planner = {self->body, &self->ground};
    for (int f = 0; f < self->frames; f++) {
        pose_editor figure = clip_instance_editor(self, f);
        trackers seen = scene->track
                            ? track_trackers(scene, wanted.number * (size_t)self->frames + f)
                            : read_trackers(&figure);
        double seconds =
            wanted.times && f > 0 ? wanted.times[f] - wanted.times[f - 1] : self->frame_time;
        self->steps[f] = stepper_advance(&planner, seen, seconds);
        stepping_pose_legs(&figure, &self->steps[f]);
    }
    return IKB_OK;
}

static void choose_start(clip_instance *self, const character_options *options) {
    pose_editor first = clip_instance_editor(self, 0);
    memcpy(self->start, first.pose, pose_bytes(self));
    if (options->starts_standing && self->body && self->body->root >= 0) {
        frame place = self->steps ? self->steps[0].place : editor_standing_place(&first);
        place.position.y = terrain_height(&self->ground, place.position);
        /* It is posed from rest, so it stands up in the rest pose's world, and is then tilted. */
        frame tilt = {{0, 0, 0}, humanoid_tilt(self->body, &self->stage)};
        stage level = {frame_mul(frame_inverse(tilt), self->stage.world),
                       self->stage.units_per_metre};
        motion_generator generator = {.editor = {self->rig, self->body, level, self->start}};
        generator_stand(&generator);
        editor_move(&generator.editor, place);
        editor_move(&(pose_editor){self->rig, self->body, {FRAME_IDENTITY, 1}, self->start}, tilt);
    }
}

static ikb_status finish(clip_instance *self, const character_scene *scene, clip_request wanted,
                         ikb_error *error) {
    const character_options *options = &scene->options;
    if (self->has_table) {
        pose_editor figure =
            clip_instance_editor(self, (int)ceil(LEAN_CONTACT * (self->frames - 1)));
        self->table = editor_link(&figure, humanoid_any_limb(self->body, LIMB_ARM)->end).position;
    }
    if (options->switch_count > 0) {
        spaces_apply(self, options, self->start);
    }
    TRY(options->has_stepping_legs ? take_steps(self, scene, wanted, error) : IKB_OK);
    choose_start(self, options);
    return IKB_OK;
}

static terrain choose_ground(const character_scene *scene, clip_request wanted) {
    ground_kind kind = scene->options.ground;
    if (kind == GROUND_OWN) {
        return (terrain){TERRAIN_OWN, .own = &scene->own_ground};
    }
    kind = scene->track ? GROUND_FLAT : kind; /* generated ground would not fit the table */
    random_stream stream = random_start(~wanted.seed, wanted.number);
    return terrain_create(kind == GROUND_MIXED ? (terrain_kind)(TERRAIN_UP + wanted.number % 3)
                                               : (terrain_kind)kind,
                          scene->recording.step, &stream);
}

ikb_status clip_instance_create(clip_instance *self, const character_scene *scene,
                                clip_request wanted, ikb_error *error) {
    *self = (clip_instance){.rig = scene->rig,
                            .body = scene->body,
                            .stage = scene->recording.stage,
                            .ground = choose_ground(scene, wanted),
                            .frame_time = wanted.frame_time};
    int margin = self->ground.kind == TERRAIN_FLAT ? 0 : (int)(FOOTING_MARGIN / wanted.frame_time);
    self->frames = wanted.frames + 2 * margin;
    self->poses = calloc((size_t)self->frames, pose_bytes(self));
    self->start = malloc(pose_bytes(self));
    frame *soles = calloc(2 * (size_t)self->frames, sizeof *soles);
    ikb_status status = self->poses && self->start && soles
                            ? make_motion(self, soles, scene, wanted, margin, error)
                            : FAIL_MEMORY(error);
    status = status == IKB_OK ? finish(self, scene, wanted, error) : status;
    free(soles);
    return status;
}

void clip_instance_free(clip_instance *self) {
    free(self->poses);
    free(self->start);
    free(self->steps);
    *self = (clip_instance){0};
}
