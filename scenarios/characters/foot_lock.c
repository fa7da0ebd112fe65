/* Pins planted feet. A stance is anchored where the foot is flattest, and followed both ways from
 * there. The slower of the heel and the ball keeps its place, and the foot rolls about it as in the
 * clip. While both are still, the foot does not turn either. The hold fades as they gather speed,
 * so that a foot is never let go with a jerk. */
#include "scenarios/characters/foot_track.h"

#define HELD_SPEED 0.2 /* metres a second */
#define FREE_SPEED 0.35

static double seconds_between(const clip_instance *instance, int from, int to) {
    return (nearest_frame(instance, to) - nearest_frame(instance, from)) * instance->frame_time;
}

static double speed_between(const foot_track *foot, vec3 point, int from, int to) {
    const clip_instance *instance = foot->instance;
    double moved = vec3_distance(frame_apply(track_sole(foot, from), point),
                                 frame_apply(track_sole(foot, to), point));
    return moved / seconds_between(instance, from, to) / instance->legs->pace;
}

/* The speed of the heel and the ball about the point between them. */
static double turning_between(const foot_track *foot, int from, int to) {
    vec3 arm = vec3_scale(vec3_sub(foot->shape->ball, foot->shape->heel), 0.5);
    return vec3_distance(quat_rotate(track_sole(foot, from).rotation, arm),
                         quat_rotate(track_sole(foot, to).rotation, arm)) /
           seconds_between(foot->instance, from, to);
}

/* From 1 for a point of the sole that is still between two neighbouring frames, to 0 for one that
 * moves. A capture's noise is not taken for motion. */
static double hold_on(const foot_track *foot, vec3 point, int one, int other) {
    int first = one < other ? one : other;
    int span = frames_in(foot->instance, SHORTEST_PHASE / 4);
    double speed = fmin(speed_between(foot, point, first, first + 1),
                        speed_between(foot, point, first - span, first + 1 + span));
    return 1 - ease(speed, HELD_SPEED, FREE_SPEED);
}

/* Likewise for the sole's turning. A run's pace excuses a foot that slides, but the heel that
 * rises as fast is meant to. */
static double hold_on_turning(const foot_track *foot, int one, int other) {
    int first = one < other ? one : other;
    int span = frames_in(foot->instance, SHORTEST_PHASE / 4);
    double speed = fmin(turning_between(foot, first, first + 1),
                        turning_between(foot, first - span, first + 1 + span));
    return 1 - ease(speed, HELD_SPEED, FREE_SPEED);
}

static bool is_held(const foot_track *foot, int from) {
    return from >= 0 && from + 1 < foot->instance->frames &&
           (hold_on(foot, foot->shape->heel, from, from + 1) > 0 ||
            hold_on(foot, foot->shape->ball, from, from + 1) > 0);
}

static bool is_planted(const foot_track *foot, int f) {
    return (is_held(foot, f - 1) || is_held(foot, f)) && track_height(foot, f) < PLANTED_HEIGHT;
}

/* Corrects the frame `to`, given its neighbour `from`. */
static void follow(const foot_track *foot, int from, int to) {
    double on_heel = hold_on(foot, foot->shape->heel, from, to);
    double on_ball = hold_on(foot, foot->shape->ball, from, to);
    vec3 pivot = on_heel > on_ball ? foot->shape->heel : foot->shape->ball;
    frame before = track_sole(foot, from);
    frame after = track_sole(foot, to);
    frame placed = sole_corrected(before, *track_correction(foot, from));
    quat rolled = quat_mul(track_correction(foot, from)->rotation, after.rotation);
    double stillness = fmin(fmin(on_heel, on_ball), hold_on_turning(foot, from, to));
    quat rotation = quat_slerp(rolled, placed.rotation, foot_is_paw(foot->shape) ? 0 : stillness);
    vec3 step = vec3_sub(frame_apply(after, pivot), frame_apply(before, pivot));
    vec3 pinned =
        vec3_add(frame_apply(placed, pivot), vec3_scale(step, 1 - fmax(on_heel, on_ball)));
    vec3 position = vec3_sub(pinned, quat_rotate(rotation, pivot));
    *track_correction(foot, to) =
        (frame){vec3_sub(position, after.position),
                quat_unit(quat_mul(rotation, quat_inverse(after.rotation)))};
}

/* The whole stance is then moved to where the clip has it on average, and down onto the floor
 * unless it is on something higher. */
static void pin_stance(const foot_track *foot, int first, int last) {
    int anchor = track_flattest(foot, first, last);
    *track_correction(foot, anchor) = FRAME_IDENTITY;
    for (int f = anchor; f < last; f++) {
        follow(foot, f, f + 1);
    }
    for (int f = anchor; f > first; f--) {
        follow(foot, f, f - 1);
    }
    vec3 offset = {0, 0, 0};
    double height = 0;
    double weight = 0;
    for (int f = first; f < last; f++) {
        double hold = 1e-9 + fmax(hold_on(foot, foot->shape->heel, f, f + 1),
                                  hold_on(foot, foot->shape->ball, f, f + 1));
        frame correction = *track_correction(foot, f);
        offset = vec3_add(offset, vec3_scale(correction.position, hold));
        height += hold * foot_height(foot->shape, sole_corrected(track_sole(foot, f), correction));
        weight += hold;
    }
    offset.y = height / weight < FLOOR_HEIGHT ? height : offset.y;
    for (int f = first; f <= last; f++) {
        vec3 *shift = &track_correction(foot, f)->position;
        *shift = vec3_sub(*shift, vec3_scale(offset, 1 / weight));
    }
}

static void ease_across(const foot_track *foot, int from, int to) {
    for (int f = from + 1; f < to; f++) {
        *track_correction(foot, f) = frame_mix(*track_correction(foot, from),
                                               *track_correction(foot, to), ease(f, from, to));
    }
}

const foot_rules *foot_lock_rules(const foot_track *foot) {
    static const foot_rules pinning = {is_planted, pin_stance, ease_across};
    (void)foot;
    return &pinning;
}
