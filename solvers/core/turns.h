/* A hinge with a wide range has several values for one pose, whole turns apart. */
#ifndef IKBENCH_CORE_TURNS_H
#define IKBENCH_CORE_TURNS_H

#include <ikbench/ikbench.h>

#include "solvers/core/arena.h"

/* The hinges of a task that a whole turn leaves in the same pose, and may leave within limits. */
typedef struct turns {
    struct turning_hinge *hinges;
    int count;
} turns;

/* Whether a whole turn of its leader leaves a mimic joint as it was. */
static inline bool comes_back_with_leader(const ikb_joint *follower) {
    return follower->multiplier == (follower->kind == IKB_HINGE ? round(follower->multiplier) : 0);
}

/* A hinge with a preferred value is left out, since it has asked for a turn of its own. */
turns turns_find(const ikb_task *task, arena *memory);
/* Gives each of them the value within its limits that is nearest to its start. */
void turns_take_nearest(const turns *self, double *answer, const double *start);

#endif
