/* The figures that any rig has: how smoothly its joints move, and how near to the source. */
#include "bench/judge/motion/measures.h"

#define POP_ANGLE (3 * DEGREE)
#define JUMP_ANGLE (30 * DEGREE)
#define ARC_SPAN 0.25 /* seconds each way */

static int link_count(const replay *played) {
    return ikb_rig_joint_count(played->binding.whole);
}

/* A joint whose rotation is the solver's choice: the tip of a position goal may point anywhere. */
static bool is_solved_joint(const replay *played, int link) {
    int joint = played->binding.task_joints[link];
    if (joint < 0 || ikb_rig_joint(played->binding.whole, link)->kind == IKB_FIXED) {
        return false;
    }
    for (int g = 0; g < ikb_task_settings(played->task)->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(played->task, g);
        if (goal->tip == joint ? goal->match != IKB_MATCH_POSITION
                               : joint_hangs_from(ikb_task_rig(played->task), goal->tip, joint)) {
            return true;
        }
    }
    return false;
}

static quat turn_between(quat from, quat to) {
    return quat_mul(quat_inverse(from), to);
}

static double angle_of(quat turn) {
    return 2 * atan2(vec3_length(quat_vector(turn)), fabs(turn.w));
}

/* How far the joint is from where it would be, had it kept turning as in the frame before. */
static double swerve(const replay *played, const link_track *which, int f, int link) {
    quat before = replay_joint_rotation(played, which, f - 1, link);
    quat step = turn_between(replay_joint_rotation(played, which, f - 2, link), before);
    if (played->is_uneven) {
        step =
            quat_exp(vec3_scale(quat_log(step), played->durations[f] / played->durations[f - 1]));
    }
    return angle_of(
        turn_between(quat_mul(before, step), replay_joint_rotation(played, which, f, link)));
}

/* The largest pop that the animation has in a leg's hip or knee within one frame, or 0. */
static double animated_pop(const replay *played, int f, const body_limb *leg) {
    double most = 0;
    for (int near = f > 2 ? f - 1 : f; near <= f + 1 && near < played->frames; near++) {
        most = fmax(most, fmax(swerve(played, &played->smooth, near, leg->root),
                               swerve(played, &played->smooth, near, leg->middle)));
    }
    return most > POP_ANGLE ? most : 0;
}

/* What the source has already. IK that places a foot hands a pop of the animation on to the leg's
 * other joints, and a knee that was straight spreads it over two frames. */
static double inherited_swerve(const replay *played, int f, int link) {
    double most = swerve(played, &played->smooth, f, link);
    for (int i = 0; played->instance.foot_targets && i < replay_leg_count(played); i++) {
        const body_limb *leg = &played->instance.legs->items[i].limb;
        if (limb_exists(leg) && link >= leg->root &&
            joint_hangs_from(played->binding.whole, leg->end, link)) {
            most = fmax(most, animated_pop(played, f, leg));
        }
    }
    return most;
}

bool joint_pops(const replay *played, int frame_index, int link) {
    if (frame_index < 2 || !replay_solves(played, link)) {
        return false;
    }
    double excess = swerve(played, &played->answer, frame_index, link) - POP_ANGLE;
    double beyond = excess > 0 ? excess - inherited_swerve(played, frame_index, link) : 0;
    return beyond > 0 &&
           replay_note(played, EVENT_POP, frame_index, link, (beyond + POP_ANGLE) / DEGREE);
}

void measure_pops(motion_tally *tally, const replay *played) {
    for (int f = 2; f < played->frames; f++) {
        bool pops = played->broken[f] && replay_note(played, EVENT_POP, f, -1, HUGE_VAL);
        for (int link = 0; link < link_count(played); link++) {
            pops |= joint_pops(played, f, link);
        }
        tally_add(tally, pops);
    }
}

static double step_angle(const replay *played, const link_track *which, int f, int link) {
    return angle_of(turn_between(replay_joint_rotation(played, which, f - 1, link),
                                 replay_joint_rotation(played, which, f, link)));
}

static bool joint_jumps(const replay *played, int f, int link) {
    double excess = step_angle(played, &played->answer, f, link) - JUMP_ANGLE;
    double beyond = excess > 0 ? excess - step_angle(played, &played->smooth, f, link) : 0;
    return beyond > 0 && replay_note(played, EVENT_JUMP, f, link, (beyond + JUMP_ANGLE) / DEGREE);
}

void measure_jumps(motion_tally *tally, const replay *played) {
    for (int f = 1; f < played->frames; f++) {
        bool jumps = false;
        for (int link = 0; link < link_count(played); link++) {
            jumps |= replay_solves(played, link) && joint_jumps(played, f, link);
        }
        tally_add(tally, jumps);
    }
}

static vec3 departure_from(const replay *played, const link_track *from, int f, int link) {
    return vec3_sub(replay_position(played, &played->answer, f, link),
                    replay_position(played, from, f, link));
}

static vec3 departure(const replay *played, int f, int link) {
    return departure_from(played, &played->smooth, f, link);
}

/* By divided differences over the four frames that end at `f`. */
static double uneven_jerk(const replay *played, int f, int link) {
    vec3 values[4];
    double times[4] = {0};
    for (int i = 0; i < 4; i++) {
        values[i] = departure(played, f - 3 + i, link);
        times[i] = i == 0 ? 0 : times[i - 1] + played->durations[f - 3 + i];
    }
    for (int order = 1; order < 4; order++) {
        for (int i = 0; i + order < 4; i++) {
            values[i] = vec3_scale(vec3_sub(values[i + 1], values[i]),
                                   order / (times[i + order] - times[i]));
        }
    }
    return vec3_length(values[0]);
}

void measure_jitter(motion_tally *tally, const replay *played) {
    double per_second_cubed = pow(played->frame_time, -3);
    for (int link = 0; link < link_count(played) && played->frame_time > 0; link++) {
        int frames = replay_shows(played, link) ? played->frames : 0;
        for (int f = 3; f < frames; f++) {
            vec3 outer = vec3_sub(departure(played, f, link), departure(played, f - 3, link));
            vec3 inner = vec3_sub(departure(played, f - 1, link), departure(played, f - 2, link));
            tally_add(tally, played->is_uneven
                                 ? uneven_jerk(played, f, link)
                                 : vec3_distance(outer, vec3_scale(inner, 3)) * per_second_cubed);
        }
    }
}

static quat joint_error(const replay *played, int f, int link) {
    return turn_between(replay_joint_rotation(played, &played->source, f, link),
                        replay_joint_rotation(played, &played->answer, f, link));
}

/* Summed frame by frame, so that whole turns count. */
static double twist_gained(const replay *played, int link) {
    vec3 axis = vec3_read(ikb_rig_joint(played->binding.whole, link)->axis);
    double gained = 0;
    double before = quat_twist(joint_error(played, 0, link), axis);
    for (int f = 1; f < played->frames; f++) {
        double twist = quat_twist(joint_error(played, f, link), axis);
        gained += remainder(twist - before, 2 * PI);
        before = twist;
    }
    return gained;
}

void measure_twist_drift(motion_tally *tally, const replay *played) {
    double worst = -1;
    for (int link = 0; link < link_count(played); link++) {
        /* A bone with position keys floats in the skeleton, but is a ball of its own file's. */
        const ikb_joint *joint = ikb_rig_joint(played->binding.whole, link);
        bool is_ball = joint->kind == IKB_BALL || (joint->kind == IKB_FLOATING &&
                                                   joint->parent >= 0 && played->instance.poses);
        if (is_ball && is_solved_joint(played, link)) {
            worst = fmax(worst, fabs(twist_gained(played, link)));
        }
    }
    if (worst >= 0) {
        tally_add(tally, worst / DEGREE);
    }
}

static double distance_from_arc(const replay *played, int f, int link, int span) {
    vec3 point = replay_position(played, &played->answer, f, link);
    double nearest = HUGE_VAL; /* squared */
    for (int near = f > span ? f - span : 0; near < f + span && near + 1 < played->frames; near++) {
        vec3 offset = vec3_sub(
            point, nearest_on_segment(point, replay_position(played, &played->source, near, link),
                                      replay_position(played, &played->source, near + 1, link)));
        nearest = fmin(nearest, vec3_dot(offset, offset));
    }
    return sqrt(nearest);
}

/* An animator watches the arcs of a humanoid's elbows, knees, hands, feet and head. */
static bool draws_an_arc(const replay *played, int link) {
    const humanoid *body = played->instance.body;
    bool watched = !body || link == body->roles[ROLE_HEAD];
    for (int i = 0; i < LIMB_COUNT && !watched; i++) {
        watched = link == body->limbs[i].middle || link == body->limbs[i].end;
    }
    return watched && replay_shows(played, link);
}

void measure_arcs(motion_tally *tally, const replay *played) {
    int span = (int)clamp_between(ARC_SPAN / played->frame_time, 1, played->frames);
    for (int link = 0; link < link_count(played) && played->has_source; link++) {
        for (int f = 0; f < played->frames && draws_an_arc(played, link); f++) {
            tally_add(tally, distance_from_arc(played, f, link, span) / MILLIMETRE);
        }
    }
}

void measure_joint_angles(motion_tally *tally, const replay *played) {
    for (int link = 0; link < link_count(played) && played->has_source; link++) {
        int frames = is_solved_joint(played, link) ? played->frames : 0;
        for (int f = 0; f < frames; f++) {
            tally_add(tally, angle_of(joint_error(played, f, link)) / DEGREE);
        }
    }
}

void measure_joint_positions(motion_tally *tally, const replay *played) {
    for (int link = 0; link < link_count(played) && played->has_source; link++) {
        int frames = replay_shows(played, link) ? played->frames : 0;
        for (int f = 0; f < frames; f++) {
            tally_add(tally,
                      vec3_length(departure_from(played, &played->source, f, link)) / MILLIMETRE);
        }
    }
}

void measure_worst_position(motion_tally *tally, const replay *played) {
    double worst = 0;
    for (int f = 0; f < played->frames; f++) {
        for (int link = 0; link < link_count(played); link++) {
            worst = fmax(worst, vec3_length(departure(played, f, link)));
        }
    }
    if (played->has_source && played->instance.poses) {
        tally_add(tally, worst / MILLIMETRE);
    }
}
