/* The figures that need a body: its feet, its elbows and knees, and its volume. Captured motion has
 * faults of its own, so a solver answers only for what it adds to the source's. */
#include "bench/judge/motion/measures.h"
#include "scenarios/characters/capsules.h"
#include "solvers/core/goal.h"

#define LEAST_BEND (5 * DEGREE)

static bool solves_limb(const replay *played, const body_limb *limb) {
    return limb_exists(limb) && replay_solves(played, limb->root) &&
           replay_solves(played, limb->end);
}

enum { HEEL, BALL, SOLE_POINT_COUNT };

static vec3 sole_point(const replay *played, const link_track *which, int f, int leg, int point) {
    const body_foot *foot = &played->instance.legs->items[leg].foot;
    return frame_apply(replay_sole(played, which, f, leg), point == HEEL ? foot->heel : foot->ball);
}

static vec3 sole_velocity(const replay *played, const link_track *which, int f, int leg,
                          int point) {
    vec3 step = vec3_sub(sole_point(played, which, f, leg, point),
                         sole_point(played, which, f - 1, leg, point));
    return vec3_scale(step, 1 / played->frame_time);
}

void measure_foot_slide(motion_tally *tally, const replay *played) {
    for (int leg = 0; leg < replay_leg_count(played); leg++) {
        for (int f = 1; f < played->frames && replay_moves_foot(played, leg); f++) {
            for (int point = HEEL; point < SOLE_POINT_COUNT; point++) {
                vec3 source = sole_velocity(played, &played->intended, f, leg, point);
                vec3 added =
                    vec3_sub(sole_velocity(played, &played->answer, f, leg, point), source);
                if (vec3_length(source) < STILL_SPEED * played->instance.legs->pace) {
                    double speed = hypot(added.x, added.z) / MILLIMETRE;
                    tally_add(tally, speed);
                    replay_note(played, EVENT_SLIDE, f, played->instance.legs->items[leg].limb.end,
                                speed);
                }
            }
        }
    }
}

static double depth_in_ground(const replay *played, const link_track *which, int f, int leg) {
    double depth = 0;
    for (int point = HEEL; point < SOLE_POINT_COUNT; point++) {
        vec3 at = sole_point(played, which, f, leg, point);
        depth = fmax(depth, terrain_height(&played->instance.ground, at) - at.y);
    }
    return depth;
}

void measure_ground_penetration(motion_tally *tally, const replay *played) {
    for (int leg = 0; leg < replay_leg_count(played); leg++) {
        for (int f = 0; f < played->frames && replay_moves_foot(played, leg); f++) {
            double added = depth_in_ground(played, &played->answer, f, leg) -
                           depth_in_ground(played, &played->intended, f, leg);
            tally_add(tally, fmax(added, 0) / MILLIMETRE);
        }
    }
}

static void measure_pole(motion_tally *tally, const replay *played, int goal,
                         const body_limb *limb) {
    for (int f = 0; f < played->frames; f++) {
        const frame *links = replay_links(played, &played->answer, f);
        vec3 root = links[limb->root].position;
        vec3 end = links[limb->end].position;
        vec3 pole = replay_target_point(played, f, replay_target(played, f, goal)->pole);
        double angle =
            vec3_angle_about(vec3_sub(pole, root), vec3_sub(links[limb->middle].position, root),
                             vec3_unit(vec3_sub(end, root)));
        angle = remainder(angle - ikb_task_goal(played->task, goal)->pole_angle, 2 * PI);
        /* A limb that should be straight has no bend plane to get right. */
        const link_track *bent = played->has_source ? &played->source : &played->answer;
        if (fabs(replay_flexion(played, bent, f, limb)) > LEAST_BEND) {
            tally_add(tally, fabs(angle) / DEGREE);
        }
    }
}

void measure_poles(motion_tally *tally, const replay *played) {
    for (int g = 0; g < ikb_task_settings(played->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(played->task, g);
        const body_limb *limb =
            limb_ending_at(played->instance.body, played->instance.legs,
                           played->binding.whole_joints[goal_stated_tip(played->task, goal)]);
        if (goal->has_pole && goal->match != IKB_MATCH_AIM && limb && solves_limb(played, limb)) {
            measure_pole(tally, played, g, limb);
        }
    }
}

void measure_backward_bends(motion_tally *tally, const replay *played) {
    const humanoid *body = played->instance.body;
    for (int i = 0; i < (body ? LIMB_COUNT : replay_leg_count(played)); i++) {
        const body_limb *limb = body ? &body->limbs[i] : &played->instance.legs->items[i].limb;
        for (int f = 0; f < played->frames && solves_limb(played, limb); f++) {
            double back = -replay_flexion(played, &played->answer, f, limb);
            tally_add(
                tally,
                back > LEAST_BEND &&
                    (!played->has_source || replay_flexion(played, &played->source, f, limb) > 0) &&
                    replay_note(played, EVENT_BACKWARD_BEND, f, limb->middle, back / DEGREE));
        }
    }
}

/* The nearest points of the two lines, and then of the segments, each given the other's. */
static double overlap(const capsule *a, const capsule *b) {
    vec3 along_a = vec3_sub(a->to, a->from);
    vec3 along_b = vec3_sub(b->to, b->from);
    vec3 normal = vec3_cross(along_a, along_b);
    double share = vec3_dot(vec3_cross(vec3_sub(b->from, a->from), along_b), normal) /
                   fmax(vec3_dot(normal, normal), 1e-30);
    vec3 on_b =
        nearest_on_segment(vec3_mix(a->from, a->to, clamp_between(share, 0, 1)), b->from, b->to);
    return a->radius + b->radius - vec3_distance(nearest_on_segment(on_b, a->from, a->to), on_b);
}

static double deepest_overlap(const replay *played, const link_track *which, int f) {
    const humanoid *body = played->instance.body;
    capsule capsules[CAPSULE_COUNT];
    capsules_wrap(capsules, body, replay_links(played, which, f));
    double deepest = 0;
    for (int bone = FIRST_LIMB_CAPSULE; bone < CAPSULE_COUNT; bone++) {
        for (int other = 0; other < capsule_rivals(bone); other++) {
            deepest = fmax(deepest, overlap(&capsules[bone], &capsules[other]));
        }
    }
    return deepest;
}

void measure_body_penetration(motion_tally *tally, const replay *played) {
    for (int f = 0; f < played->frames && played->instance.body; f++) {
        double added = deepest_overlap(played, &played->answer, f);
        added -= added > 0 && played->has_source ? deepest_overlap(played, &played->source, f) : 0;
        tally_add(tally, fmax(added, 0) / MILLIMETRE);
    }
}
