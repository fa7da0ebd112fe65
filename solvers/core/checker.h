/* Checks poses that are held as arrays of doubles, in a variant that is chosen at run time. */
#ifndef IKBENCH_CORE_CHECKER_H
#define IKBENCH_CORE_CHECKER_H

#include <ikbench/collisions.h>

enum {
    MOST_LANES = 16,
    LIST_ROOM = 64 /* for all the solutions of a closed form, before they are checked */
};

/* Up to a wave of poses, each with the obstacles of its own problem. */
typedef struct pose_wave {
    const double *poses[MOST_LANES];
    const ikb_shape *obstacles[MOST_LANES];
    int count;
} pose_wave;

typedef struct checker_variant {
    ikb_isa isa;
    ikb_precision precision;
    int lanes;
    ikb_status (*create)(void **state, size_t *bytes, const ikb_task *task, ikb_error *error);
    void (*destroy)(void *state);
    /* A bit for each pose that collides. It fills the spare lanes of `poses`. */
    unsigned (*check)(void *state, pose_wave *poses);
} checker_variant;

struct ikb_checker {
    const checker_variant *variant;
    const ikb_task *task;
    void *state;
    size_t bytes;
};

/* Rows of poses to check, which need not be neighbours. */
typedef struct pose_rows {
    const double *poses;
    const ikb_shape *obstacles; /* of a batch; NULL if its problems have none of their own */
    const size_t *problems;     /* whose obstacles each row is among; NULL for the row's own */
    size_t count;
} pose_rows;

/* Takes the claim from each result whose pose collides, and marks it in `collides` unless that is
 * NULL. Only claimed poses are checked, in full waves. */
void checker_revoke_claims(ikb_checker *self, pose_rows rows, ikb_result *results, bool *collides);

/* Closes up a list of poses for one problem over those that collide, and gives the new count. */
int checker_keep_free(ikb_checker *self, double *poses, int count, const ikb_shape *obstacles);

#endif
