/* Problems laid out for solving, with room for their answers, and the loop that solves them.
 *
 * Rows go frame by frame, row = frame * clips + clip, so that one frame of all the clips is one
 * ikb_batch and starts from the one before with no copying. A *place* counts the other way, as
 * problems do: place = clip * frames + frame. Separate problems are clips of one frame.
 *
 * All of it lies in one block without pointers, which two processes may share. */
#ifndef IKBENCH_EXECUTE_CLIP_BATCH_H
#define IKBENCH_EXECUTE_CLIP_BATCH_H

#include <stdatomic.h>

#include "bench/execute/pool.h"
#include "bench/execute/solution_lists.h"
#include "scenarios/loader/clips.h"

/* What `activity` holds when it is not the place of the one problem being solved. */
enum { ACTIVITY_WARMING = -4, ACTIVITY_STARTING = -3, ACTIVITY_CREATING = -2, ACTIVITY_BATCH = -1 };

enum { NO_BUDGET = -1 };

typedef struct batch_contents {
    size_t clips;
    bool has_blends, has_fk_poses, has_durations;
} batch_contents;

typedef struct clip_batch {
    const scenario *scenario;
    size_t capacity; /* in problems */
    size_t frames, pose_size, goals;
    size_t obstacle_count; /* of each problem's own */
    animated_values animated;
    char *block;

    /* The problems come first in the block, and end on a page. */
    batch_contents *contents;
    uint64_t *ids;
    double *starts; /* of the first frame; of all, where some values are animated */
    ikb_target *targets;
    ikb_shape *obstacles; /* takes no room where there are none */
    double *blends, *fk_poses;

    atomic_llong *activity;
    double *carried; /* there, per clip: the answer before, with a frame's own held values */
    double *answers;
    ikb_result *results;
    float *latencies;     /* nanoseconds, by place */
    double *durations;    /* part of the problems, but last, where older workers do not look */
    solution_lists lists; /* takes no room where the scenario asks for none */
} clip_batch;

/* Points the arrays into `block`, and gives the bytes that it needs. With NULL, only the latter. */
size_t clip_batch_lay_out(clip_batch *self, const scenario *of, size_t capacity, char *block);
/* The same, in memory of this process alone. */
ikb_status clip_batch_create(clip_batch *self, const scenario *of, size_t capacity, arena *memory,
                             ikb_error *error);

/* Posts every clip of `set` but those marked in `left_out`, which may be NULL. */
void clip_batch_post(clip_batch *self, const problem_set *set, const bool *left_out);
/* Puts one problem of `set` in a row, in place of what was posted there. A set without starts
 * leaves the row its own. */
void clip_batch_put(clip_batch *self, size_t row, const problem_set *set, size_t problem);

size_t clip_batch_row(const clip_batch *self, size_t place);
double *clip_batch_answer(const clip_batch *self, size_t row);
/* One frame of every clip, started from the answers to the frame before. */
ikb_batch clip_batch_frame(const clip_batch *self, size_t frame);
/* Gives such a batch its room for lists, if the solver was made for them. */
void clip_batch_add_lists(ikb_batch *frame, const clip_batch *self, const pool *solver);

typedef struct clip_span {
    size_t first, count; /* clips */
    int32_t budget;      /* as in ikb_batch */
    size_t call_size;    /* the most problems in one call of the solver; 0 for no limit */
} clip_span;

/* Solving takes three steps, of which a timing repeats only the second. The first makes the answers
 * NaN, so that a solver that writes none cannot inherit another's. The third solves again, a
 * problem at a time, each clip in which an answer that is not finite has started the next frame. */
void clip_batch_erase(clip_batch *self, clip_span span);
void clip_batch_solve(clip_batch *self, pool *solver, clip_span span);
void clip_batch_mend(clip_batch *self, pool *solver, clip_span span);

void clip_batch_erase_one(clip_batch *self, size_t place);
/* One problem, started from the last finite answer of its clip. Gives the nanoseconds it took. A
 * whole-path solver answers the whole clip, at its first frame or one without an answer. */
double clip_batch_solve_one(clip_batch *self, pool *solver, size_t place, int32_t budget);
/* The start that it takes. */
const double *clip_batch_start(const clip_batch *self, size_t place);

/* Hashes of answers add up, so the order and the split do not matter. */
uint64_t answer_hash(uint64_t problem, const double *answer, size_t pose_size);
/* What a row's list adds to that; 0 where there are none. */
uint64_t list_hash(uint64_t problem, solution_lists all, const scenario *of, size_t row);
/* Of the answers to the first clips. */
uint64_t clip_batch_hash(const clip_batch *self, size_t clips);

#endif
