/* Where the links of a whole rig stand on a task's rig, which has only some of them. */
#ifndef IKBENCH_CORE_LINK_PLACES_H
#define IKBENCH_CORE_LINK_PLACES_H

#include "solvers/core/arena.h"
#include "solvers/core/geometry.h"

typedef struct link_place {
    bool is_wanted; /* for the caller to set; the others may be left unplaced */
    int joint;      /* of the task's rig, that carries it; -1 for the base */
    frame shift;    /* its frame, in that link's */
} link_place;

/* The rig that a task is made from. */
typedef struct source_rig {
    const ikb_rig *rig;
    int base;
    const double *held_pose; /* for the joints that the task leaves out */
} source_rig;

/* Fills `places`, which has an entry for each joint of the source, and [-1] for its world.
 *
 * A joint off the task's chains still moves if it shares a leader with one that is on them. Where a
 * wanted link hangs on such a joint, `*rig`, the task's own, is replaced by one that ends with a
 * mimic joint for it. Poses keep their layout. */
ikb_status link_places_find(link_place *places, ikb_rig **rig, const ikb_task *task,
                            const source_rig *source, ikb_error *error);

#endif
