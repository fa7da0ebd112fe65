/* Labels targets by geometry alone, before any solver has run. The judge searches for the rest. */
#ifndef IKBENCH_LOADER_LABELS_H
#define IKBENCH_LOADER_LABELS_H

#include "scenarios/loader/problems.h"
#include "scenarios/loader/reach_bound.h"

typedef struct goal_bounds {
    reach_bound tip;
    /* A pose also says where the last pivot must be, which may be out of reach when the tip is not.
     */
    vec3 wrist_local;
    reach_bound wrist;
    double leeway, turn_leeway; /* how far its ranges let the tip stray, and a unit lever on it */
} goal_bounds;

/* Holds a workspace: one per thread. */
typedef struct labeller {
    chain_survey survey;
    goal_bounds *goals;
} labeller;

ikb_status labeller_create(labeller *self, const ikb_task *task, ikb_error *error);
void labeller_free(labeller *self);
/* Comes before any label, and again whenever the joints that may not move start elsewhere. */
void labeller_set_start(labeller *self, const double *start);
target_label labeller_label(const labeller *self, const ikb_target *targets);

#endif
