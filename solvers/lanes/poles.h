/* Poles for the iterative solvers. A limb is swivelled about the line from its root to its tip,
 * which leaves the tip where it is, until its middle joint faces the pole. */
#ifndef IKBENCH_LANES_POLES_H
#define IKBENCH_LANES_POLES_H

#include "solvers/lanes/wave.h"

/* Nodes of a goal's limb; -1 where it has none. */
typedef struct limb {
    int root;   /* the ball that swivels */
    int middle; /* the knee or elbow */
    int end;    /* a ball at the wrist or ankle, which turns back to keep the tip's rotation */
} limb;

/* One per goal. */
limb *limbs_find(const model *m, arena *memory) PER_VARIANT(limbs_find);
/* Takes `frames` as those of the wave's pose, and updates both. */
void poles_follow(wave *self, const limb *limbs, wide iteration) PER_VARIANT(poles_follow);

#endif
