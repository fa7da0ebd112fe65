/* A scenario's task while its settings are read. Joint indices are those of the asset's rig until
 * controls_apply() has run. */
#ifndef IKBENCH_LOADER_TASK_DRAFT_H
#define IKBENCH_LOADER_TASK_DRAFT_H

#include "scenarios/loader/problem_config.h"
#include "scenarios/loader/rigs.h"

typedef struct goal_draft {
    ikb_goal goal;
    const setting *keys; /* may be NULL */
    double stretch;      /* the most that its bones may lengthen, as a ratio */
    bool lacks_rotation; /* so it matches a position, unless its keys say otherwise */
} goal_draft;

typedef struct task_draft {
    scenario *owner; /* with its asset, its character and the source of its targets */
    const setting *root;
    arena *memory;
    length_units units;
    int base;
    goal_draft *goals;
    int goal_count;
} task_draft;

/* A link, a joint or a character's role. Leaves `joint` alone if `name` is NULL. */
ikb_status draft_find_link(int *joint, const task_draft *draft, const setting *name,
                           ikb_error *error);

/* Reads the base and the goals, and with them any table of targets. */
ikb_status goals_read(task_draft *draft, ikb_error *error);

/* `value` may be NULL. */
ikb_status goal_read_offset(ikb_goal *goal, const setting *value, length_units units,
                            ikb_error *error);

/* A goal's `tolerance` and `within`, which may be given in reaches. */
ikb_status goal_read_bounds(ikb_goal *goal, const setting *keys, length_units units,
                            ikb_error *error);
/* The `position` and `rotation` of a task's or a goal's tolerance. */
ikb_status tolerance_read_pair(double *position, double *rotation, const setting *tolerance,
                               length_units units, ikb_error *error);

/* Makes the rig that `root`, `joints` and the goals' stretch ask for, and moves the draft's base
 * and goals onto it. */
ikb_status controls_apply(ikb_rig **rig, task_draft *draft, ikb_error *error);

#endif
