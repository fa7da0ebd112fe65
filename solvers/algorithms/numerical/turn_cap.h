/* The option `max-step` of CCD and FABRIK, whose steps are not vectors that could be scaled. After
 * a step, each joint that has turned too far is taken back along its turn, as Godot's are. */
#ifndef IKBENCH_NUMERICAL_TURN_CAP_H
#define IKBENCH_NUMERICAL_TURN_CAP_H

#include "solvers/search/search.h"

typedef struct turn_cap {
    void (*uncapped_step)(search *base);
    wide *before; /* the pose */
    real most;
} turn_cap;

/* Puts `capped_step`, which is to call turn_cap_step(), in place of the search's own, if the
 * options ask for a cap. The search must work on joint values. */
void turn_cap_apply(turn_cap *self, search *base, void (*capped_step)(search *base),
                    const ikb_options *given) PER_VARIANT(turn_cap_apply);
void turn_cap_step(const turn_cap *self, search *base) PER_VARIANT(turn_cap_step);

#endif
