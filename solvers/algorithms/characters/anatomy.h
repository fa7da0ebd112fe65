/* Finds the limbs of a body from its tree and its goals, never from names. */
#ifndef IKBENCH_CHARACTERS_ANATOMY_H
#define IKBENCH_CHARACTERS_ANATOMY_H

#include "solvers/kinematics/poles.h"

/* The nearest node above a goal that carries another goal too, or -1. */
static inline int anatomy_fork(const model *m, int g) {
    int i = m->goals[g].node;
    while (i >= 0 && m->nodes[i].goal_count == 1) {
        i = m->nodes[i].parent;
    }
    return i;
}

/* None for a goal on the trunk, such as a head or a pelvis. A neck of balls looks like a limb, but
 * is much shorter than the arms that branch off beside it. */
static inline limb anatomy_limb(const model *m, int g) {
    const double least_share = 0.55;
    limb found = limb_find(m, g);
    if (found.root < 0 || m->nodes[found.middle].kind == NODE_HINGE) {
        return found;
    }
    for (int other = 0; other < m->goal_count; other++) {
        if (anatomy_fork(m, other) == anatomy_fork(m, g) &&
            limb_size(m, g, found) < least_share * limb_size(m, other, limb_find(m, other))) {
            return NO_LIMB;
        }
    }
    return found;
}

#endif
