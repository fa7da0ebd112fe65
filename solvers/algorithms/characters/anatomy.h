/* Finds the limbs of a body from its tree and its goals, never from names. */
#ifndef IKBENCH_CHARACTERS_ANATOMY_H
#define IKBENCH_CHARACTERS_ANATOMY_H

#include "solvers/algorithms/characters/bones.h"

/* Gives each goal's limb, with a root of -1 for a goal on the trunk, such as a head or a pelvis.
 * Overwrites the wave's pose and frames, with those at rest. */
void anatomy_find_limbs(limb_joints *limbs, wave *w) PER_VARIANT(anatomy_find_limbs);

/* The nearest node above a goal that carries another goal too, or -1. */
int anatomy_fork(const model *m, int g) PER_VARIANT(anatomy_fork);

#endif
