/* FABRIK's forms: on free points, on points with constraints, and on whole links. */
#ifndef IKBENCH_NUMERICAL_FABRIK_H
#define IKBENCH_NUMERICAL_FABRIK_H

#include "solvers/algorithms/numerical/turn_cap.h"

typedef struct fabrik {
    search search;
    struct bone *bones;       /* on points */
    wvec *reached;            /* on points: where forward reaching left them */
    struct rigid_link *links; /* on links */
    real hold; /* on links: the weight of a link's rotation against a squared reach */
    real relax;
    struct jointed_bone *jointed; /* on points with constraints */
    real length;                  /* on points: of all the bones */
    bool straightens;
    struct roller *rollers; /* on links */
    int roller_count;
    wide *starts;
    turn_cap cap;
} fabrik;

/* The lanes whose target is further from the root than the chain is long. */
LANE_INLINE mask fabrik_out_of_reach(const fabrik *self) {
    const wave *w = &self->search.wave;
    wvec line = wvec_sub(target_position(w, 0), wvec_splat(w->model.nodes[0].offset));
    return less(splat(self->length * self->length), wvec_dot(line, line));
}

ikb_status fabrik_use_constraints(fabrik *self, ikb_error *error)
    PER_VARIANT(fabrik_use_constraints);
void fabrik_use_links(fabrik *self) PER_VARIANT(fabrik_use_links);
void fabrik_remove_roll(fabrik *self) PER_VARIANT(fabrik_remove_roll);

#endif
