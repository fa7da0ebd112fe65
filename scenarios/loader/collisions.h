/* A scenario's `collisions`: what the task's own ikb_collisions does not hold. */
#ifndef IKBENCH_LOADER_COLLISIONS_H
#define IKBENCH_LOADER_COLLISIONS_H

#include "scenarios/collisions/surroundings.h"
#include "scenarios/loader/task_draft.h"

typedef enum pair_standing {
    PAIR_CHECKED,
    PAIR_DISABLED,   /* by a file or the scenario */
    PAIR_ADJACENT,   /* links on the two sides of a joint, where no file lists the pairs */
    PAIR_OVERLAPPING /* in every pose that was tried; where no file lists the pairs, in 95% */
} pair_standing;

const char *pair_standing_name(pair_standing standing);

typedef struct unchecked_pair {
    const char *first, *second;
    pair_standing standing;
} unchecked_pair;

typedef struct collision_setup {
    /* A problem, or a clip, takes these in turn. Empty if all have the same obstacles. */
    problem_scene_list scenes;
    /* From MotionBenchMaker's requests, a pose of the task for each scene. Otherwise NULL. */
    double *starts, *goals;
    int request_count;                 /* with those that were left out */
    LIST(unchecked_pair) unchecked;    /* of the pairs that could move against each other */
    struct scene_generator *generator; /* or NULL; it fills the places of the one scene */
} collision_setup;

/* Applies `collisions.spheres` to the scenario's asset. Comes before its links are looked up. */
ikb_status collisions_prepare_asset(scenario *self, const setting *root, ikb_error *error);

/* If the scenario has collisions, makes its task again with them. `rig` and `config` made the task
 * that it has, and problem_config_read() has run. */
ikb_status collisions_read(const task_draft *draft, const ikb_rig *rig, ikb_task_config config,
                           ikb_error *error);

#endif
