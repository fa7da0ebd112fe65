#include "bench/execute/unseen.h"

#include "base/clock.h"
#include "base/memory.h"
#include "bench/execute/split.h"
#include "solvers/core/geometry.h"
#include "solvers/core/random.h"

/* Noise may slow one first pass, but hardly this many in a row. */
enum { TRIALS = 6, MOST_PROBLEMS = 256 };

/* Warm caches and a trained branch predictor gain less than this. */
static const double LEAST_GAIN = 1.5;
static const double LEAST_SAVING_NS = 5e3;
/* Of the reach, and in radians: too far for a stored answer to serve, and as hard a problem. */
static const double SHIFT = 0.01;

static vec3 random_shift(random_stream *stream, double size) {
    double parts[3];
    for (int i = 0; i < 3; i++) {
        parts[i] = random_between(stream, -size, size);
    }
    return vec3_read(parts);
}

/* A clip's targets all move alike, so that it stays smooth. */
static void shift_targets(ikb_target *shifted, const problem_set *like, const scenario *of,
                          uint64_t seed) {
    size_t goals = scenario_goal_count(of);
    for (size_t i = 0; i < like->count * goals; i++) {
        random_stream stream = random_start(seed, i / goals / (size_t)of->frames);
        vec3 step = random_shift(&stream, SHIFT * ikb_task_reach(of->task));
        vec3 turn = random_shift(&stream, SHIFT);
        const ikb_target *from = &like->targets[i];
        shifted[i] = *from;
        vec3_write(shifted[i].position, vec3_add(vec3_read(from->position), step));
        quat_write(shifted[i].rotation, quat_mul(quat_exp(turn), quat_read(from->rotation)));
    }
}

problem_set unseen_sample(const problem_set *like, const scenario *of) {
    size_t frames = (size_t)of->frames;
    size_t count = least_of(like->count, most_of(1, MOST_PROBLEMS / frames) * frames);
    return problem_rows(like, of, 0, count);
}

ikb_status find_remembered_answers(ikb_error *why, const scenario *of, const problem_set *like,
                                   pass_timer *time_pass, void *context, ikb_error *error) {
    problem_set seen = unseen_sample(like, of);
    size_t count = seen.count;
    problem_set unseen = seen;
    unseen.targets = TRY_NEW(NULL, ikb_target, count * scenario_goal_count(of));
    ikb_status status = unseen.targets ? IKB_OK : FAIL_MEMORY(error);
    double fresh_ns = INFINITY;
    double repeated_ns = INFINITY;
    bool remembers = true;
    for (int trial = 0; status == IKB_OK && remembers && trial < TRIALS; trial++) {
        /* From the clock, since what a solver remembers may outlive a run. */
        shift_targets(unseen.targets, &seen, of, (uint64_t)clock_now_ns());
        double first = NAN;
        double second = NAN;
        status = time_pass(&first, context, &unseen, error);
        status = status == IKB_OK ? time_pass(&second, context, &unseen, error) : status;
        remembers = first > LEAST_GAIN * second + LEAST_SAVING_NS;
        fresh_ns = fmin(fresh_ns, first / (double)count);
        repeated_ns = fmin(repeated_ns, second / (double)count);
    }
    free(unseen.targets);
    why->message[0] = '\0';
    if (status == IKB_OK && remembers) {
        error_set(why,
                  "remembers its answers: a new problem takes %.0f ns, and one that it has "
                  "seen %.0f ns",
                  fresh_ns, repeated_ns);
    }
    return status;
}
