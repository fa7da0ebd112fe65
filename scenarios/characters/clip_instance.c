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
#define LONGEST_LAP 3 /* seconds */
#define DRIFT 0.02    /* metres */

static size_t pose_bytes(const clip_instance *self) {
    return (size_t)ikb_rig_pose_size(self->rig) * sizeof(double);
}

void clip_instance_keep_animation(const clip_instance *self) {
    if (self->animation) {
        memcpy(self->animation, self->poses, (size_t)self->frames * pose_bytes(self));
    }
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

static frame standing_place(const clip_instance *self, int frame_index) {
    pose_editor figure = clip_instance_editor(self, frame_index);
    return self->body ? editor_standing_place(&figure)
                      : frame_shift(legs_centre(self->legs, &figure));
}

/* Moves a recording to the origin and turns it to travel along Z, the way that stairs run. */
static void lead_to_terrain(clip_instance *self, int margin) {
    frame place = standing_place(self, margin);
    vec3 travel =
        vec3_sub(standing_place(self, self->frames - margin - 1).position, place.position);
    if (vec3_length(travel) > 0.3) {
        place.rotation = quat_about(STAGE_UP, atan2(travel.x, travel.z));
    }
    for (int f = 0; f < self->frames; f++) {
        pose_editor figure = clip_instance_editor(self, f);
        editor_move_root(&figure, self->legs->root, frame_inverse(place));
    }
}

static void read_soles(frame *soles, const clip_instance *self) {
    for (int i = 0; i < self->frames * self->legs->count; i++) {
        pose_editor figure = clip_instance_editor(self, i / self->legs->count);
        soles[i] = legs_sole(self->legs, &figure, i % self->legs->count);
    }
}

/* Generated feet do not slide. For a lock to have work, the body is given a capture's drift. */
static void add_drift(clip_instance *self, motion_generator *generator) {
    for (int f = 0; f < self->frames; f++) {
        pose_editor figure = clip_instance_editor(self, f);
        generator->time = f * self->frame_time;
        vec3 drift = {generator_wander(generator, "drift across", 0.7, -DRIFT, DRIFT),
                      generator_wander(generator, "drift up", 0.7, 0, DRIFT),
                      generator_wander(generator, "drift along", 0.7, -DRIFT, DRIFT)};
        editor_move(&figure, frame_shift(drift));
    }
}

static ikb_status generate_source(clip_instance *self, frame *soles, const character_scene *scene,
                                  clip_request wanted, int margin, ikb_error *error) {
    const character_options *options = &scene->options;
    motion_generator generator = {
        .ground = self->ground, .seed = wanted.seed * 2, .clip = wanted.number};
    generate(self, soles, &generator, options->motion, margin);
    self->has_table =
        options->motion == MOTION_LEAN && limb_exists(humanoid_any_limb(self->body, LIMB_ARM));
    clip_instance_keep_animation(self);
    clip_instance walked = *self;
    if (options->feet.is_given) { /* it is then finished as a clip for flat ground */
        walked.ground = (terrain){TERRAIN_FLAT};
    }
    if (walked.ground.kind != TERRAIN_FLAT || generator_walks(&generator, options->motion)) {
        TRY(footing_apply(&walked, soles, error));
    }
    if (options->feet.locks) {
        add_drift(self, &generator);
    }
    return IKB_OK;
}

/* Knees that the task has for hinges are so in the animation too, and the true pose then fits. */
static void hinge_knees(const clip_instance *self) {
    for (int i = 0; i < self->frames * self->legs->count; i++) {
        const body_limb *limb = &self->legs->items[i % self->legs->count].limb;
        if (limb_exists(limb) && ikb_rig_joint(self->rig, limb->middle)->kind == IKB_BALL) {
            double *turn = clip_instance_pose(self, i / self->legs->count) +
                           ikb_rig_pose_offset(self->rig, limb->middle);
            quat_write(turn,
                       quat_about(limb->bend_axis, quat_twist(quat_read(turn), limb->bend_axis)));
        }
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
    const feet_options *feet = &scene->options.feet;
    bool needs_footing = feet->is_given;
    if (recording_exists(&scene->recording)) {
        recording_play(self, &scene->recording, wanted, margin);
        needs_footing |= self->ground.kind != TERRAIN_FLAT;
        if (self->ground.kind != TERRAIN_FLAT && !self->ground.own) { /* there it keeps its path */
            lead_to_terrain(self, margin);
        }
        clip_instance_keep_animation(self);
    } else if (scene->track) {
        stand_at_track(self, soles, scene, wanted);
        clip_instance_keep_animation(self);
        return self->ground.kind == TERRAIN_FLAT ? IKB_OK : footing_apply(self, soles, error);
    } else {
        TRY(generate_source(self, soles, scene, wanted, margin, error));
    }
    if (!needs_footing) {
        return IKB_OK;
    }
    read_soles(soles, self);
    if (self->clip_soles) {
        read_soles(self->clip_soles, self);
    }
    if (feet->is_given && scene->options.has_hinges) {
        hinge_knees(self);
    }
    return footing_place(self, soles, feet, error);
}

static void drop_rows(void *rows, size_t row_bytes, int dropped, int kept) {
    if (rows) {
        memmove(rows, (char *)rows + (size_t)dropped * row_bytes, (size_t)kept * row_bytes);
    }
}

static size_t feet_bytes(const clip_instance *self) {
    return (size_t)(self->legs ? self->legs->count : 2) * sizeof(frame);
}

static void drop_margins(clip_instance *self, int margin) {
    self->frames -= 2 * margin;
    memmove(self->poses, clip_instance_pose(self, margin), (size_t)self->frames * pose_bytes(self));
    drop_rows(self->animation, pose_bytes(self), margin, self->frames);
    drop_rows(self->clip_soles, feet_bytes(self), margin, self->frames);
    drop_rows(self->foot_targets, feet_bytes(self), margin, self->frames);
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
    memcpy(self->start, self->animation ? self->animation : first.pose, pose_bytes(self));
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

/* A cycle is seen for a lap each way, so that a stance across its seam is one stance. */
static double margin_seconds(const clip_instance *self, const recording *followed) {
    return fmax(self->ground.kind == TERRAIN_FLAT ? 0 : FOOTING_MARGIN,
                fmin(followed->cycle.period, LONGEST_LAP));
}

static bool allocate(clip_instance *self, const character_options *options) {
    size_t frames = (size_t)self->frames;
    bool has_feet = options->feet.is_given;
    bool has_animation = has_feet || options->starts_from_animation;
    self->poses = calloc(frames, pose_bytes(self));
    self->start = malloc(pose_bytes(self));
    self->animation = has_animation ? calloc(frames, pose_bytes(self)) : NULL;
    self->clip_soles = has_feet ? calloc(frames, feet_bytes(self)) : NULL;
    self->foot_targets = has_feet ? calloc(frames, feet_bytes(self)) : NULL;
    return self->poses && self->start && (self->animation || !has_animation) &&
           ((self->clip_soles && self->foot_targets) || !has_feet);
}

ikb_status clip_instance_create(clip_instance *self, const character_scene *scene,
                                clip_request wanted, ikb_error *error) {
    *self = (clip_instance){.rig = scene->rig,
                            .body = scene->body,
                            .legs = scene->legs.count > 0 ? &scene->legs : NULL,
                            .stage = scene->recording.stage,
                            .ground = choose_ground(scene, wanted),
                            .frame_time = wanted.frame_time};
    int margin = (int)(margin_seconds(self, &scene->recording) / wanted.frame_time);
    self->frames = wanted.frames + 2 * margin;
    frame *soles = calloc((size_t)self->frames, feet_bytes(self));
    ikb_status status = allocate(self, &scene->options) && soles
                            ? make_motion(self, soles, scene, wanted, margin, error)
                            : FAIL_MEMORY(error);
    if (status == IKB_OK) {
        drop_margins(self, margin);
        status = finish(self, scene, wanted, error);
    }
    free(soles);
    return status;
}

void clip_instance_free(clip_instance *self) {
    free(self->poses);
    free(self->start);
    free(self->steps);
    free(self->animation);
    free(self->clip_soles);
    free(self->foot_targets);
    *self = (clip_instance){0};
}
