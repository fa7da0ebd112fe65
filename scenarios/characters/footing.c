/* Foot placement, as an animator would do it with the whole clip in view:
 *   1. Each time that a foot is planted, it gets one foothold, so its heel-to-toe roll is kept.
 *   2. Between footholds the correction eases across, and the foot is lifted clear of the ground.
 *   3. The pelvis follows the feet, and is lowered smoothly until both are within reach. */
#include "scenarios/characters/footing.h"

#include <stdlib.h>

#include "solvers/core/error.h"

#define PLANTED_SPEED 0.3   /* metres a second */
#define PLANTED_HEIGHT 0.35 /* above the floor; clips have their own steps and boxes */
#define SHORTEST_PHASE 0.07 /* seconds, of a stance or a swing */
#define CLEARANCE 0.02

#define MOST_EXTENSION 0.99
#define SMOOTHING 0.06 /* seconds */

/* One foot through the clip. A correction shifts the sole and tilts it about its own origin. */
typedef struct foot_track {
    const clip_instance *instance;
    const body_foot *shape;
    const frame *soles; /* every second one */
    frame *corrections; /* likewise */
    double *depths;     /* room for one a frame */
} foot_track;

static int frames_in(const clip_instance *self, double seconds) {
    return (int)fmax(1, round(seconds / self->frame_time));
}

static int nearest_frame(const clip_instance *self, int f) {
    return f < 0 ? 0 : f >= self->frames ? self->frames - 1 : f;
}

static frame sole_at(const foot_track *foot, int f) {
    return foot->soles[2 * nearest_frame(foot->instance, f)];
}

static frame corrected(frame sole, frame correction) {
    return (frame){vec3_add(sole.position, correction.position),
                   quat_mul(correction.rotation, sole.rotation)};
}

static double sole_height(const foot_track *foot, int f) {
    frame sole = sole_at(foot, f);
    return fmin(frame_apply(sole, foot->shape->heel).y, frame_apply(sole, foot->shape->ball).y);
}

static bool is_planted(const foot_track *foot, int f) {
    int span = frames_in(foot->instance, SHORTEST_PHASE / 2);
    frame before = sole_at(foot, f - span);
    frame after = sole_at(foot, f + span);
    const body_foot *shape = foot->shape;
    double moved =
        fmin(vec3_distance(frame_apply(before, shape->heel), frame_apply(after, shape->heel)),
             vec3_distance(frame_apply(before, shape->ball), frame_apply(after, shape->ball)));
    return moved < PLANTED_SPEED * 2 * span * foot->instance->frame_time &&
           sole_height(foot, f) < PLANTED_HEIGHT;
}

/* The last frame of the stance that starts at `first`, across brief interruptions. */
static int stance_end(const foot_track *foot, int first) {
    int last = first;
    int patience = frames_in(foot->instance, SHORTEST_PHASE);
    for (int f = first + 1; f < foot->instance->frames && f <= last + patience; f++) {
        last = is_planted(foot, f) ? f : last;
    }
    return last;
}

static vec3 level(vec3 v) {
    return (vec3){v.x, 0, v.z};
}

static void correct_stance(const foot_track *foot, int first, int last) {
    frame flattest = sole_at(foot, first);
    double lowest = HUGE_VAL;
    for (int f = first; f <= last; f++) {
        frame sole = sole_at(foot, f);
        if (quat_rotate(sole.rotation, STAGE_UP).y > quat_rotate(flattest.rotation, STAGE_UP).y) {
            flattest = sole;
        }
        lowest = fmin(lowest, sole_height(foot, f));
    }
    frame hold = terrain_foothold(&foot->instance->ground, level(flattest.position),
                                  level(quat_rotate(flattest.rotation, foot->shape->heel)),
                                  level(quat_rotate(flattest.rotation, foot->shape->ball)));
    vec3 from = {flattest.position.x, lowest, flattest.position.z};
    for (int f = first; f <= last; f++) {
        vec3 position = sole_at(foot, f).position;
        vec3 moved = frame_apply(hold, vec3_sub(position, from));
        foot->corrections[2 * f] = (frame){vec3_sub(moved, position), hold.rotation};
    }
}

static double depth_in_ground(const foot_track *foot, int f) {
    frame sole = corrected(sole_at(foot, f), foot->corrections[2 * f]);
    vec3 heel = frame_apply(sole, foot->shape->heel);
    vec3 ball = frame_apply(sole, foot->shape->ball);
    vec3 toe = vec3_add(ball, level(quat_rotate(sole.rotation, (vec3){0, 0, 0.06})));
    const terrain *ground = &foot->instance->ground;
    return fmax(terrain_height(ground, heel) - heel.y,
                fmax(terrain_height(ground, ball), terrain_height(ground, toe)) - ball.y);
}

/* `from` and `to` are planted frames. A foot climbs early and comes down late. */
static void correct_swing(const foot_track *foot, int from, int to) {
    frame leaving = foot->corrections[2 * from];
    frame landing = foot->corrections[2 * to];
    double delay = landing.position.y > leaving.position.y ? 0 : 0.15;
    for (int f = from + 1; f < to; f++) {
        double share = (double)(f - from) / (to - from);
        frame *correction = &foot->corrections[2 * f];
        *correction = frame_mix(leaving, landing, ease(share, 0, 1));
        correction->position.y =
            mix(leaving.position.y, landing.position.y, ease(share, delay, 0.85 + delay));
        foot->depths[f] = depth_in_ground(foot, f);
    }
    /* Each frame that is in the ground raises an arch over the swing, and the highest is kept. */
    for (int f = from + 1; f < to; f++) {
        double lift = 0;
        for (int deep = from + 1; deep < to; deep++) {
            if (foot->depths[deep] > 0) {
                lift = fmax(lift, foot->depths[deep] * arch(f, from, deep, to));
            }
        }
        foot->corrections[2 * f].position.y +=
            lift + CLEARANCE * arch(f, from, (from + to) / 2.0, to);
    }
}

static void correct_foot(const foot_track *foot) {
    int frames = foot->instance->frames;
    int settled = -1; /* the last frame of the stance before */
    for (int first = 0; first < frames; first++) {
        int last = is_planted(foot, first) ? stance_end(foot, first) : first;
        if (last - first < frames_in(foot->instance, SHORTEST_PHASE)) {
            continue;
        }
        correct_stance(foot, first, last);
        if (settled >= 0) {
            correct_swing(foot, settled, first);
        }
        for (int f = 0; settled < 0 && f < first; f++) {
            foot->corrections[2 * f] = foot->corrections[2 * first];
        }
        first = settled = last;
    }
    for (int f = settled + 1; settled >= 0 && f < frames; f++) {
        foot->corrections[2 * f] = foot->corrections[2 * settled];
    }
}

/* Replaces each value by the mean of those within `radius` frames, or else by the least. */
static void filter(double *values, double *scratch, const clip_instance *self, int radius,
                   bool least) {
    memcpy(scratch, values, (size_t)self->frames * sizeof *values);
    for (int f = 0; f < self->frames; f++) {
        double sum = 0;
        for (int near = f - radius; near <= f + radius; near++) {
            sum += scratch[nearest_frame(self, near)];
            values[f] = fmin(values[f], scratch[nearest_frame(self, near)]);
        }
        values[f] = least ? values[f] : sum / (2 * radius + 1);
    }
}

/* The most that the pelvis can rise with both feet still in reach. */
static double headroom(const pose_editor *figure, const frame *soles) {
    double most = HUGE_VAL;
    for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
        const body_limb *leg = &figure->body->limbs[LIMB_LEG + side];
        if (!limb_exists(leg)) {
            continue;
        }
        frame ankle = frame_mul(soles[side], frame_inverse(figure->body->feet[side].sole));
        vec3 line = vec3_sub(editor_link(figure, leg->root).position, ankle.position);
        double reach = MOST_EXTENSION * leg->length;
        double aside = fmin(vec3_length(level(line)), 0.9 * reach);
        most = fmin(most, sqrt(reach * reach - aside * aside) - line.y);
    }
    return most;
}

/* Averaging stays under the headroom, because the least was first taken over as wide a span. */
static void settle(clip_instance *self, const frame *soles, double *rises, double *scratch) {
    int radius = frames_in(self, SMOOTHING);
    filter(rises, scratch, self, 4 * radius, false);
    for (int f = 0; f < self->frames; f++) {
        pose_editor figure = clip_instance_editor(self, f);
        rises[f] = fmin(rises[f], headroom(&figure, soles + 2 * f));
    }
    filter(rises, scratch, self, 2 * radius, true);
    filter(rises, scratch, self, radius, false);
    filter(rises, scratch, self, radius, false);
    for (int f = 0; f < self->frames; f++) {
        pose_editor figure = clip_instance_editor(self, f);
        editor_move(&figure, frame_shift((vec3){0, rises[f], 0}));
        for (int side = SIDE_LEFT; side < SIDE_NONE; side++) {
            frame ankle =
                frame_mul(soles[2 * f + side], frame_inverse(self->body->feet[side].sole));
            editor_place(&figure, &self->body->limbs[LIMB_LEG + side], ankle);
        }
    }
}

static void place_feet(clip_instance *self, frame *soles, frame *corrections, double *rises) {
    for (int i = 0; i < 2 * self->frames; i++) {
        corrections[i] = FRAME_IDENTITY;
    }
    for (int side = SIDE_LEFT; side < SIDE_NONE && self->ground.kind != TERRAIN_FLAT; side++) {
        correct_foot(&(foot_track){self, &self->body->feet[side], soles + side, corrections + side,
                                   rises + self->frames});
    }
    for (int i = 0; i < 2 * self->frames; i++) {
        soles[i] = corrected(soles[i], corrections[i]);
        rises[i / 2] += corrections[i].position.y / 2;
    }
    settle(self, soles, rises, rises + self->frames);
}

ikb_status footing_apply(clip_instance *self, frame *soles, ikb_error *error) {
    frame *corrections = calloc(2 * (size_t)self->frames, sizeof *corrections);
    double *rises = calloc(2 * (size_t)self->frames, sizeof *rises);
    ikb_status status = corrections && rises ? IKB_OK : FAIL_MEMORY(error);
    if (status == IKB_OK) {
        place_feet(self, soles, corrections, rises);
    }
    free(corrections);
    free(rises);
    return status;
}
