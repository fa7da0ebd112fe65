/* Each time that a foot is planted, it gets one foothold, so its heel-to-toe roll is kept. Between
 * footholds the correction eases across, and the foot is lifted clear of the ground. */
#include "scenarios/characters/foot_track.h"

#define PLANTED_SPEED 0.3 /* metres a second */
#define CLEARANCE 0.02
#define PAW_RADIUS 0.04
#define MOST_SHIFT 0.25 /* of a placed foot along stairs, which is enough to clear a riser */

static bool is_planted(const foot_track *foot, int f) {
    const clip_instance *instance = foot->instance;
    int span = frames_in(instance, SHORTEST_PHASE / 2);
    frame before = track_sole(foot, f - span);
    frame after = track_sole(foot, f + span);
    const body_foot *shape = foot->shape;
    double moved =
        fmin(vec3_distance(frame_apply(before, shape->heel), frame_apply(after, shape->heel)),
             vec3_distance(frame_apply(before, shape->ball), frame_apply(after, shape->ball)));
    return moved < PLANTED_SPEED * instance->legs->pace * 2 * span * instance->frame_time &&
           track_height(foot, f) < PLANTED_HEIGHT;
}

static frame find_foothold(const foot_track *foot, frame sole) {
    bool is_paw = foot_is_paw(foot->shape);
    vec3 heel = is_paw ? (vec3){0, 0, -PAW_RADIUS} : quat_rotate(sole.rotation, foot->shape->heel);
    vec3 ball = is_paw ? (vec3){0, 0, PAW_RADIUS} : quat_rotate(sole.rotation, foot->shape->ball);
    frame hold = terrain_foothold(&foot->instance->ground, vec3_level(sole.position),
                                  vec3_level(heel), vec3_level(ball));
    if (foot->instance->foot_targets) {
        hold.position.z = clamp_between(hold.position.z, sole.position.z - MOST_SHIFT,
                                        sole.position.z + MOST_SHIFT);
    }
    return hold;
}

static void correct_stance(const foot_track *foot, int first, int last) {
    frame flattest = track_sole(foot, track_flattest(foot, first, last));
    double lowest = HUGE_VAL;
    for (int f = first; f <= last; f++) {
        lowest = fmin(lowest, track_height(foot, f));
    }
    /* A recording that ends in mid-swing leaves the foot standing in the air. */
    lowest = foot->instance->foot_targets && lowest > FLOOR_HEIGHT ? 0 : lowest;
    frame hold = find_foothold(foot, flattest);
    vec3 from = {flattest.position.x, lowest, flattest.position.z};
    for (int f = first; f <= last; f++) {
        vec3 position = track_sole(foot, f).position;
        vec3 moved = frame_apply(hold, vec3_sub(position, from));
        *track_correction(foot, f) = (frame){vec3_sub(moved, position), hold.rotation};
    }
}

static double depth_in_ground(const foot_track *foot, int f) {
    frame sole = sole_corrected(track_sole(foot, f), *track_correction(foot, f));
    vec3 heel = frame_apply(sole, foot->shape->heel);
    vec3 ball = frame_apply(sole, foot->shape->ball);
    vec3 toe = vec3_add(ball, vec3_level(quat_rotate(sole.rotation, (vec3){0, 0, 0.06})));
    const terrain *ground = &foot->instance->ground;
    return fmax(terrain_height(ground, heel) - heel.y,
                fmax(terrain_height(ground, ball), terrain_height(ground, toe)) - ball.y);
}

/* A foot climbs early and comes down late. */
static void correct_swing(const foot_track *foot, int from, int to) {
    frame leaving = *track_correction(foot, from);
    frame landing = *track_correction(foot, to);
    double *depths = foot->scratch;
    double delay = landing.position.y > leaving.position.y ? 0 : 0.15;
    for (int f = from + 1; f < to; f++) {
        double share = (double)(f - from) / (to - from);
        frame *correction = track_correction(foot, f);
        *correction = frame_mix(leaving, landing, ease(share, 0, 1));
        correction->position.y =
            mix(leaving.position.y, landing.position.y, ease(share, delay, 0.85 + delay));
        depths[f] = depth_in_ground(foot, f);
    }
    /* Each frame that is in the ground raises an arch over the swing, and the highest is kept. */
    for (int f = from + 1; f < to; f++) {
        double lift = 0;
        for (int deep = from + 1; deep < to; deep++) {
            if (depths[deep] > 0) {
                lift = fmax(lift, depths[deep] * arch(f, from, deep, to));
            }
        }
        track_correction(foot, f)->position.y +=
            lift + CLEARANCE * arch(f, from, (from + to) / 2.0, to);
    }
}

static bool touches_floor(const foot_track *foot, int f) {
    return track_height(foot, f) < FLOOR_HEIGHT;
}

/* A foot that skids whenever it is down would get no foothold, and be left behind on the floor. */
const foot_rules *foothold_rules(const foot_track *foot) {
    static const foot_rules standing = {is_planted, correct_stance, correct_swing};
    static const foot_rules skidding = {touches_floor, correct_stance, correct_swing};
    int down = 0;
    int still = 0;
    for (int f = 0; f < foot->instance->frames && foot->instance->foot_targets; f++) {
        down += touches_floor(foot, f);
        still += touches_floor(foot, f) && is_planted(foot, f);
    }
    return 4 * still < down ? &skidding : &standing;
}
