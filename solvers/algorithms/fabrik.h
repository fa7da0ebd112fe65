/* FABRIK's two forms: on points where the rig allows, and on whole links otherwise. */
#ifndef IKBENCH_ALGORITHMS_FABRIK_H
#define IKBENCH_ALGORITHMS_FABRIK_H

#include "solvers/lanes/search.h"

typedef struct fabrik {
    search search;
    struct bone *bones;       /* on points */
    struct rigid_link *links; /* on links */
    real hold; /* on links: the weight of a link's rotation against a squared reach */
    real relax;
} fabrik;

void fabrik_use_links(fabrik *self) PER_VARIANT(fabrik_use_links);

/* Reaching past the target pays only while the error is falling slowly. */
LANE_INLINE wide fabrik_relaxation(const fabrik *self) {
    wide merit = self->search.wave.merit;
    wide before = self->search.previous_merit;
    return pick(less(before * REAL(0.2), merit) & less(merit, before), splat(self->relax),
                splat(1));
}

#endif
