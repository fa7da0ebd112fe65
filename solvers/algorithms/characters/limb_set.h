/* A task whose every goal ends a limb of its own: the state of the two-bone and limb solvers. */
#ifndef IKBENCH_CHARACTERS_LIMB_SET_H
#define IKBENCH_CHARACTERS_LIMB_SET_H

#include "solvers/algorithms/characters/bones.h"
#include "solvers/search/closed.h"

typedef struct limb_set {
    wave wave;
    limb_plan *plans; /* one per goal */
} limb_set;

/* Says why, if a goal's moving joints are no limb. */
ikb_status limb_set_prepare(limb_set *self, ikb_error *error) PER_VARIANT(limb_set_prepare);
/* For ikb_method.solve_batch. */
void limb_set_solve(void *state, const ikb_batch *batch) PER_VARIANT(limb_set_solve);

#endif
