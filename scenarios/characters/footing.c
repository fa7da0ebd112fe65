/* Foot placement, as an animator would do it with the whole clip in view:
 *   1. Planted feet are pinned, if that is asked for (foot_lock.c).
 *   2. Each gets a foothold on the terrain (footholds.c).
 *   3. The body follows the feet, and is lowered smoothly until all are within reach.
 *   4. The legs are bent to them. */
#include "scenarios/characters/footing.h"

#include "base/memory.h"
#include "scenarios/characters/foot_track.h"
#include "solvers/core/error.h"

#define SMOOTHING 0.06 /* seconds */

typedef struct footing {
    clip_instance *instance;
    const leg_set *legs;
    frame *soles, *corrections; /* per frame and leg */
    double *lifts;              /* likewise: how far the soles have been raised */
    double *values, *scratch;   /* per frame */
    double *advances;           /* likewise: how far the body moves along the stairs */
    double *slopes[2];          /* likewise: of the ground under the body, along X and Z */
} footing;

static void correct_feet(const footing *self, const foot_rules *(*rules_for)(const foot_track *)) {
    int count = self->legs->count * self->instance->frames;
    for (int i = 0; i < count; i++) {
        self->corrections[i] = FRAME_IDENTITY;
    }
    for (int leg = 0; leg < self->legs->count; leg++) {
        foot_track foot = {self->instance, &self->legs->items[leg].foot, self->soles + leg,
                           self->corrections + leg, self->scratch};
        foot_track_correct(&foot, rules_for(&foot));
    }
    for (int i = 0; i < count; i++) {
        self->soles[i] = sole_corrected(self->soles[i], self->corrections[i]);
        self->lifts[i] += self->corrections[i].position.y;
    }
}

/* Replaces each value by the mean of those within `radius` frames, or else by the least. */
static void filter(double *values, const footing *self, int radius, bool least) {
    memcpy(self->scratch, values, (size_t)self->instance->frames * sizeof *values);
    for (int f = 0; f < self->instance->frames; f++) {
        double sum = 0;
        for (int near = f - radius; near <= f + radius; near++) {
            double value = self->scratch[nearest_frame(self->instance, near)];
            sum += value;
            values[f] = fmin(values[f], value);
        }
        values[f] = least ? values[f] : sum / (2 * radius + 1);
    }
}

/* The slope of the feet's lifts against where their legs join the body. One spread serves both
 * axes, so a long body pitches with the ground and hardly rolls. */
static vec3 slope_under(const footing *self, int f) {
    pose_editor figure = clip_instance_editor(self->instance, f);
    vec3 centre = legs_centre(self->legs, &figure);
    vec3 moment = {0, 0, 0};
    double spread = 1e-12;
    for (int leg = 0; leg < self->legs->count; leg++) {
        vec3 root = editor_link(&figure, self->legs->items[leg].limb.root).position;
        vec3 arm = vec3_sub(vec3_level(root), centre);
        moment = vec3_add(moment, vec3_scale(arm, self->lifts[f * self->legs->count + leg]));
        spread += vec3_dot(arm, arm);
    }
    return vec3_scale(moment, 1 / spread);
}

/* A body on more than two legs leans with the ground. */
static void tilt_body(const footing *self) {
    clip_instance *instance = self->instance;
    for (int f = 0; f < instance->frames; f++) {
        vec3 slope = slope_under(self, f);
        self->slopes[0][f] = slope.x;
        self->slopes[1][f] = slope.z;
    }
    for (int pass = 0; pass < 4; pass++) {
        filter(self->slopes[pass % 2], self, 3 * frames_in(instance, SMOOTHING), false);
    }
    for (int f = 0; f < instance->frames; f++) {
        pose_editor figure = clip_instance_editor(instance, f);
        vec3 normal = vec3_unit((vec3){-self->slopes[0][f], 1, -self->slopes[1][f]});
        vec3 pivot = legs_centre(self->legs, &figure);
        pivot.y = editor_link(&figure, self->legs->items->limb.root).position.y;
        editor_move_root(&figure, self->legs->root,
                         frame_pivot(pivot, quat_between(STAGE_UP, normal)));
    }
}

/* Footholds on treads are ahead of or behind the clip's own, and the body stays over them. */
static void follow_treads(const footing *self) {
    clip_instance *instance = self->instance;
    double *advances = self->advances;
    for (int i = 0; i < self->legs->count * instance->frames; i++) {
        advances[i / self->legs->count] += self->corrections[i].position.z / self->legs->count;
    }
    for (int pass = 0; pass < 2; pass++) {
        filter(advances, self, 3 * frames_in(instance, SMOOTHING), false);
    }
    for (int f = 0; f < instance->frames; f++) {
        pose_editor figure = clip_instance_editor(instance, f);
        editor_move_root(&figure, self->legs->root, frame_shift((vec3){0, 0, advances[f]}));
    }
}

static frame ankle_at(const footing *self, int f, int leg) {
    return frame_mul(self->soles[f * self->legs->count + leg],
                     frame_inverse(self->legs->items[leg].foot.sole));
}

/* The most that the body can rise with no foot beyond this share of its leg's length. */
static double headroom(const footing *self, int f, double extension) {
    pose_editor figure = clip_instance_editor(self->instance, f);
    double most = HUGE_VAL;
    for (int leg = 0; leg < self->legs->count; leg++) {
        const body_limb *limb = &self->legs->items[leg].limb;
        if (!limb_exists(limb)) {
            continue;
        }
        vec3 line =
            vec3_sub(editor_link(&figure, limb->root).position, ankle_at(self, f, leg).position);
        double reach = extension * limb->length;
        double aside = fmin(vec3_length(vec3_level(line)), 0.9 * reach);
        most = fmin(most, sqrt(reach * reach - aside * aside) - line.y);
    }
    return most;
}

/* Averaging stays under the headroom, because the least was first taken over as wide a span. */
static void raise_body(const footing *self, double extension) {
    clip_instance *instance = self->instance;
    double *rises = self->values;
    int radius = frames_in(instance, SMOOTHING);
    for (int i = 0; i < self->legs->count * instance->frames; i++) {
        rises[i / self->legs->count] += self->lifts[i] / self->legs->count;
    }
    filter(rises, self, 4 * radius, false);
    for (int f = 0; f < instance->frames; f++) {
        rises[f] = fmin(rises[f], headroom(self, f, extension));
    }
    filter(rises, self, 2 * radius, true);
    filter(rises, self, radius, false);
    filter(rises, self, radius, false);
    for (int f = 0; f < instance->frames; f++) {
        pose_editor figure = clip_instance_editor(instance, f);
        editor_move_root(&figure, self->legs->root, frame_shift((vec3){0, rises[f], 0}));
    }
}

static void bend_legs(const footing *self) {
    clip_instance *instance = self->instance;
    for (int f = 0; f < instance->frames; f++) {
        pose_editor figure = clip_instance_editor(instance, f);
        for (int leg = 0; leg < self->legs->count; leg++) {
            frame ankle = ankle_at(self, f, leg);
            editor_place(&figure, &self->legs->items[leg].limb, ankle);
            if (instance->foot_targets) {
                instance->foot_targets[f * self->legs->count + leg] = ankle;
            }
        }
    }
}

static void place_feet(const footing *self, const feet_options *how) {
    if (how->locks) {
        correct_feet(self, foot_lock_rules);
    }
    if (self->instance->ground.kind != TERRAIN_FLAT) {
        correct_feet(self, foothold_rules);
        if (how->is_given && terrain_has_steps(&self->instance->ground)) {
            follow_treads(self);
        }
        if (self->legs->count > 2) {
            tilt_body(self);
        }
    }
    raise_body(self, how->reach);
    clip_instance_keep_animation(self->instance);
    bend_legs(self);
}

ikb_status footing_place(clip_instance *self, frame *soles, const feet_options *how,
                         ikb_error *error) {
    arena memory = {0};
    size_t frames = (size_t)self->frames;
    size_t count = frames * (size_t)self->legs->count;
    footing work = {self,
                    self->legs,
                    soles,
                    TRY_NEW(&memory, frame, count),
                    TRY_NEW(&memory, double, count),
                    TRY_NEW(&memory, double, frames),
                    TRY_NEW(&memory, double, frames),
                    TRY_NEW(&memory, double, frames),
                    {TRY_NEW(&memory, double, frames), TRY_NEW(&memory, double, frames)}};
    ikb_status status = arena_status(&memory, error);
    if (status == IKB_OK) {
        place_feet(&work, how);
    }
    arena_free(memory);
    return status;
}

ikb_status footing_apply(clip_instance *self, frame *soles, ikb_error *error) {
    return footing_place(self, soles, &(feet_options){.reach = USUAL_EXTENSION}, error);
}
