#include "scenarios/loader/goal_targets.h"

#include "solvers/core/goal.h"
#include "solvers/core/random.h"

/* Ranges of rotation may hold little that is within half a turn. */
enum { MOST_DRAWS = 64 };

/* Uniform in three ranges, of which no more counts than `span` from the point nearest to zero. */
static vec3 draw_within(random_stream *stream, const double (*ranges)[2], double span) {
    double parts[3];
    for (int k = 0; k < 3; k++) {
        double nearest = fmin(fmax(0, ranges[k][0]), ranges[k][1]);
        parts[k] = random_between(stream, fmax(ranges[k][0], nearest - span),
                                  fmin(ranges[k][1], nearest + span));
    }
    return vec3_read(parts);
}

static vec3 draw_turn(random_stream *stream, const ikb_goal *goal) {
    for (int attempt = 0; attempt < MOST_DRAWS; attempt++) {
        vec3 turn = draw_within(stream, goal->within + ROTATION_RANGES, PI);
        if (vec3_length(turn) < PI * (1 - 1e-6)) {
            return turn;
        }
    }
    return draw_within(stream, goal->within + ROTATION_RANGES, 0);
}

frame target_around(frame tip, const ikb_task *task, int goal, freedom_draw draw) {
    const ikb_goal *wanted = ikb_task_goal(task, goal);
    if (wanted->match != IKB_MATCH_AXIS && !goal_has_ranges(wanted)) {
        return tip;
    }
    random_stream stream = random_start(random_mix(~draw.seed) + (uint64_t)goal, draw.clip);
    frame off = {draw_within(&stream, wanted->within, ikb_task_reach(task) / 2),
                 quat_exp(draw_turn(&stream, wanted))};
    if (wanted->match == IKB_MATCH_AXIS) {
        off.rotation = quat_about(vec3_read(wanted->forward), random_between(&stream, -PI, PI));
    } else if (wanted->match == IKB_MATCH_POSITION) {
        off.rotation = tip.rotation; /* leaves the ranges along the base's axes */
    }
    return frame_mul(tip, frame_inverse(off));
}
