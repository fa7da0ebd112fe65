/* Poles for the iterative solvers. A limb is swivelled about the line from its root to its end,
 * which leaves the tip where it is, until its middle joint faces the pole. */
#ifndef IKBENCH_KINEMATICS_POLES_H
#define IKBENCH_KINEMATICS_POLES_H

#include "solvers/kinematics/wave.h"

/* Nodes of a goal's limb; -1 where it has none. */
typedef struct limb {
    int root;   /* the joint that swivels */
    int middle; /* the knee or elbow */
    int end;    /* the ball that meets a pose goal's rotation; -1 for a position goal */
} limb;

#define NO_LIMB ((limb){-1, -1, -1})

/* An arm or a leg among the joints that serve a goal alone: a ball and the two bones after it.
 * The last two are taken, unless two higher ones are much longer, as a foot's are not. */
limb limb_find(const model *m, int g) PER_VARIANT(limb_find);
/* Twice the geometric mean of the two bones, which is small if either is; 0 for no limb. */
double limb_size(const model *m, int g, limb bones) PER_VARIANT(limb_size);

/* What each goal's pole swivels. */
limb *limbs_find(const model *m, arena *memory) PER_VARIANT(limbs_find);
/* Takes `frames` as those of the wave's pose, and updates both. */
void poles_follow(wave *self, const limb *limbs, wide iteration) PER_VARIANT(poles_follow);

#endif
