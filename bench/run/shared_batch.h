/* The memory that a run shares with its worker. The parent posts a unit's problems, which the
 * worker can read but not write, and the worker posts answers, which outlive it if it dies.
 *
 * Rows go frame by frame, row = frame * clips + clip, so that one frame of all the clips is one
 * batch and starts from the batch before it with no copying. A *place* counts the other way, as
 * problems do: place = clip * frames + frame. */
#ifndef IKBENCH_RUN_SHARED_BATCH_H
#define IKBENCH_RUN_SHARED_BATCH_H

#include <stdatomic.h>

#include "scenarios/loader/problems.h"

/* What `activity` holds when it is not the place of the one problem being solved. */
enum { ACTIVITY_STARTING = -3, ACTIVITY_CREATING = -2, ACTIVITY_BATCH = -1 };

typedef struct board_contents {
    size_t clips;
    bool has_blends, has_fk_poses;
} board_contents;

typedef struct board {
    const scenario *scenario;
    size_t frames, pose_size, goals;
    int id; /* of the shared segment */
    char *memory;

    board_contents *contents;
    uint64_t *ids;
    double *starts; /* of the first frame */
    ikb_target *targets;
    double *blends, *fk_poses;

    atomic_llong *activity;
    double *answers;
    ikb_result *results;
    float *latencies; /* nanoseconds, by place */
} board;

/* With room for unit_size() problems. The system frees it when the last process lets go. */
ikb_status board_create(board *self, const scenario *of, ikb_error *error);
ikb_status board_attach(board *self, const scenario *of, int id, ikb_error *error);
void board_release(board *self);

/* Posts every clip of `set` but those marked in `left_out`, which may be NULL. */
void board_post(board *self, const problem_set *set, const bool *left_out);

size_t board_row(const board *self, size_t place);
double *board_answer(const board *self, size_t row);
/* One frame of some clips, started from the answers to the frame before. */
ikb_batch board_batch(const board *self, size_t frame, size_t first_clip, size_t clips);
/* Makes answers NaN, so that a solver that writes none cannot inherit another's. */
void board_erase(board *self, size_t row, size_t count);
bool board_answer_is_finite(const board *self, size_t row);

/* Hashes of answers add up, so the order and the split do not matter. */
uint64_t answer_hash(uint64_t problem, const double *answer, size_t pose_size);
/* Of the answers to the first clips. */
uint64_t board_hash(const board *self, size_t clips);

#endif
