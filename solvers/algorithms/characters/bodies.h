/* A rig as free rigid bodies, held together by constraints that are met one at a time
 * (Mueller and others 2020, "Detailed rigid body simulation with extended position based
 * dynamics").
 *
 * Each joint that moves carries a body, to which the links of joints that do not move are welded.
 * A body's motion is counted from the pose at which it was set free, in the base's frame. */
#ifndef IKBENCH_CHARACTERS_BODIES_H
#define IKBENCH_CHARACTERS_BODIES_H

#include "solvers/algorithms/characters/chain.h"
#include "solvers/kinematics/poles.h"

typedef struct body {
    wvec centre;
    wquat turn;

    /* Its joint, as it was when the body was set free. */
    wvec own_lever, parent_lever; /* from each body's centre to the pivot */
    wvec axis;                    /* of a hinge or slider */
    wide least, most;             /* a slider's room; the sine of half of a hinge's */
    wquat link;                   /* the link's rotation */
    mask is_bent;                 /* a knee that works as a hinge for now */

    struct body *parent;
    const node *node;
    bool is_knee;            /* a free ball in the middle of a limb */
    real lightness, agility; /* the inverses of mass and of inertia */
    real point_share;        /* 1 / the number of pivots and tips that the centre is the mean of */
} body;

/* A tip, and where it is pulled to. */
typedef struct pin {
    wvec lever, position;
    wquat turn;
    body *body;
    body *knee; /* or NULL */
    limb bones;
    real least_bend;
    real position_strength, rotation_strength; /* 0 for a part that is not pulled */
} pin;

typedef struct bodies {
    body *all; /* the first stands for the base, and never moves */
    pin *pins; /* one per goal */
    int count;
    real relax;
} bodies;

/* `inertia` is in units of a body's mass times its size squared. */
ikb_status bodies_init(bodies *self, wave *w, real inertia, ikb_error *error)
    PER_VARIANT(bodies_init);
/* Makes each free ball in the middle of a limb keep its plane and its side while it is bent. */
void bodies_guard_knees(bodies *self, const model *m) PER_VARIANT(bodies_guard_knees);
/* Places the bodies and the pins' levers by the wave's frames. */
void bodies_release(bodies *self, const wave *w) PER_VARIANT(bodies_release);
/* Pulls the tips, then mends each joint from the tips to the root and back. */
void bodies_sweep(bodies *self, const wave *w) PER_VARIANT(bodies_sweep);
/* Sets the wave's pose to the joint values that keep each body's rotation, within the limits. */
void bodies_assemble(bodies *self, wave *w) PER_VARIANT(bodies_assemble);

#endif
