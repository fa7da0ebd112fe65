/* What each kind of joint does: how its values are read, what it allows and how it steps. */
#ifndef IKBENCH_JUDGE_JOINTS_H
#define IKBENCH_JUDGE_JOINTS_H

#include "bench/judge/model.h"

/* How closely a held joint, or a range without width, must be met: single precision can. */
#define SINGLE_ROUNDING 1e-6

typedef struct joint_state {
    double value;    /* a hinge's angle, a slider's travel or a limited ball's twist */
    vector swing;    /* a limited ball's, as a rotation vector in its socket's xy plane */
    vector shift;    /* a floating joint's translation, in the socket */
    matrix rotation; /* a ball's or floating joint's, in the socket */
} joint_state;

/* Where a joint and its link are in the world. */
typedef struct placement {
    matrix socket, frame;
    vector position;
} placement;

/* One freedom at one pose. Lengths are in reaches. */
typedef struct freedom_state {
    screw motion;        /* of the link, per unit of step */
    double below, above; /* the steps that reach its limits: at most 0, and at least 0 */
} freedom_state;

/* `values` are the joint's own in a pose. */
void joint_read(joint_state *state, const body *joint, const double *values);
bool joint_within_limits(const joint_state *state, const body *joint);
/* False for a travel, or a mimic joint's angle, so large that its rounding could hide an error
 * that the tolerances forbid: 1e17 + 1 - 1e17 is 0. */
bool joint_is_measurable(const joint_state *state, const body *joint, const model *of);
/* Whether a joint is within `margin` (radians or reaches) of a limit that can stop it. */
bool joint_near_limit(const joint_state *state, const body *joint, double margin);
/* Whether two states are one, but for rounding to single precision. */
bool joint_unmoved(const joint_state *a, const joint_state *b, const body *joint, double reach);

void joint_place(placement *out, const placement *parent, const joint_state *state,
                 const body *joint);
/* `lever` is the link's position from the screws' reference point, in reaches. */
void joint_freedoms(freedom_state *out, const joint_state *state, const body *joint,
                    const placement *placed, vector lever);

/* Takes whole turns off a hinge that wraps, so that no step is lost in rounding. */
void joint_unwind(joint_state *state, const body *joint);

typedef enum limit_rule { STOP_AT_LIMITS, PASS_LIMITS } limit_rule;

/* Steps each of the joint's freedoms. */
void joint_step(joint_state *state, const body *joint, const double *steps, double reach,
                limit_rule rule);

#endif
