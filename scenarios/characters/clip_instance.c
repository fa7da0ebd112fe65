/* A take is made in stages: the source motion, its footing, then its attachments. */
#include "scenarios/characters/clip_instance.h"

#include <stdlib.h>

#include "scenarios/characters/cast.h"
#include "scenarios/characters/footing.h"
#include "scenarios/characters/motion_generator.h"
#include "scenarios/characters/spaces.h"

/* Seconds made before and after a take on rough ground, so that every swing has both footholds. */
#define FOOTING_MARGIN 0.7

static size_t pose_bytes(const take *self) {
    return (size_t)ikb_rig_pose_size(self->rig) * sizeof(double);
}

static void generate(take *self, frame *soles, actor *player, motion_kind motion, int margin) {
    for (int f = 0; f < self->frames; f++) {
        if (motion == MOTION_CIRCLE && f >= CIRCLE_LAP_FRAMES) {
            memcpy(take_pose(self, f), take_pose(self, f - CIRCLE_LAP_FRAMES), pose_bytes(self));
        } else {
            player->puppet = take_puppet(self, f);
            player->frame_index = f;
            player->time = (f - margin) * self->frame_time;
            player->share = (f - margin) / (self->frames - 2 * margin - 1.0);
            actor_perform(player, motion);
        }
        memcpy(soles + 2 * f, player->soles, sizeof player->soles);
    }
}

/* Moves a recording to the origin and turns it to travel along Z, the way that stairs run. */
static void lead_to_terrain(take *self, frame *soles, int margin) {
    puppet first = take_puppet(self, margin);
    puppet last = take_puppet(self, self->frames - margin - 1);
    frame place = puppet_standing_place(&first);
    vec3 travel = vec3_sub(puppet_standing_place(&last).position, place.position);
    if (vec3_length(travel) > 0.3) {
        place.rotation = quat_about(STAGE_UP, atan2(travel.x, travel.z));
    }
    for (int f = 0; f < self->frames; f++) {
        puppet figure = take_puppet(self, f);
        puppet_move(&figure, frame_inverse(place));
        soles[2 * f] = puppet_sole(&figure, SIDE_LEFT);
        soles[2 * f + 1] = puppet_sole(&figure, SIDE_RIGHT);
    }
}

static ikb_status make_motion(take *self, frame *soles, const scenario *from, uint64_t clip_number,
                              int margin, ikb_error *error) {
    const character_scene *scene = from->character;
    bool needs_footing = self->ground.kind != TERRAIN_FLAT;
    if (scene->recording.clip_index >= 0) {
        recording_play(self, &scene->recording, from, clip_number, margin);
        if (needs_footing) {
            lead_to_terrain(self, soles, margin);
        }
    } else {
        actor player = {.ground = self->ground, .seed = from->seed * 2, .clip = clip_number};
        generate(self, soles, &player, scene->script.motion, margin);
        needs_footing |= actor_walks(&player, scene->script.motion);
        self->has_table = scene->script.motion == MOTION_LEAN;
    }
    TRY(needs_footing ? footing_apply(self, soles, error) : IKB_OK);
    self->frames = from->frames;
    memmove(self->poses, take_pose(self, margin), (size_t)self->frames * pose_bytes(self));
    return IKB_OK;
}

static void choose_start(take *self, const script *plan) {
    puppet first = take_puppet(self, 0);
    memcpy(self->start, first.pose, pose_bytes(self));
    if (plan->starts_standing) {
        frame place = puppet_standing_place(&first);
        place.position.y = terrain_height(&self->ground, place.position);
        actor player = {.puppet = {self->rig, self->body, self->stage, self->start}};
        actor_stand(&player);
        puppet_move(&player.puppet, place);
    }
}

static void finish(take *self, const script *plan) {
    if (self->has_table) {
        puppet figure = take_puppet(self, (int)ceil(LEAN_CONTACT * (self->frames - 1)));
        self->table = puppet_link(&figure, self->body->roles[ROLE_HAND]).position;
    }
    if (plan->switch_count > 0) {
        spaces_apply(self, plan, self->start);
    }
    choose_start(self, plan);
}

static terrain choose_ground(const scenario *from, uint64_t clip_number) {
    ground_kind kind = from->character->script.ground;
    random_stream stream = random_start(~from->seed, clip_number);
    return terrain_create(kind == GROUND_MIXED ? (terrain_kind)(TERRAIN_UP + clip_number % 3)
                                               : (terrain_kind)kind,
                          from->character->recording.step, &stream);
}

ikb_status take_create(take *self, const scenario *from, uint64_t clip_number, ikb_error *error) {
    const character_scene *scene = from->character;
    *self = (take){.rig = from->asset->rig,
                   .body = scene->body,
                   .stage = scene->recording.stage,
                   .ground = choose_ground(from, clip_number),
                   .frame_time = from->frame_time};
    int margin = self->ground.kind == TERRAIN_FLAT ? 0 : (int)(FOOTING_MARGIN / from->frame_time);
    self->frames = from->frames + 2 * margin;
    self->poses = calloc((size_t)self->frames, pose_bytes(self));
    self->start = malloc(pose_bytes(self));
    frame *soles = calloc(2 * (size_t)self->frames, sizeof *soles);
    ikb_status status = self->poses && self->start && soles
                            ? make_motion(self, soles, from, clip_number, margin, error)
                            : FAIL_MEMORY(error);
    if (status == IKB_OK) {
        finish(self, &scene->script);
    }
    free(soles);
    return status;
}

void take_free(take *self) {
    free(self->poses);
    free(self->start);
    *self = (take){0};
}
