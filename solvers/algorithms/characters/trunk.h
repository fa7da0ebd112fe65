/* The trunk of a body: every joint that moves and is in no limb. It has to meet its own goals, such
 * as the head's, and to bring the root of each limb near enough to that limb's target. */
#ifndef IKBENCH_CHARACTERS_TRUNK_H
#define IKBENCH_CHARACTERS_TRUNK_H

#include "solvers/algorithms/characters/bones.h"

typedef struct trunk_style {
    real relax;     /* share of the way to an easy posture, before each solve */
    real comfort;   /* share of a limb's length beyond which the trunk starts to help */
    real clavicles; /* how readily they move, against a joint of the spine */
} trunk_style;

typedef struct trunk trunk;

/* `limbs` has a plan per goal, whose root is -1 for a goal on the trunk. NULL without memory. */
trunk *trunk_create(wave *w, const limb_plan *limbs, trunk_style style) PER_VARIANT(trunk_create);
/* Eases the spine, and turns a floating pelvis upright and the way that the head and feet face. */
void trunk_relax(const trunk *self, wave *w) PER_VARIANT(trunk_relax);
/* One step of least motion towards the trunk's aims. The first of a solve also sets how far each
 * limb is to reach. */
void trunk_step(trunk *self, wave *w, bool is_first) PER_VARIANT(trunk_step);

#endif
