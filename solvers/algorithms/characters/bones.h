/* Two bones and the joint between them, in closed form: what two-bone, limb and composed share.
 *
 * As the middle joint bends by beta from its straightest, the limb's end goes round a circle in the
 * frame of the upper bone,
 *
 *     end = centre + along * cos(beta) + aside * sin(beta),
 *     |end|^2 = shortest^2 + (longest^2 - shortest^2) * cos^2(beta / 2),
 *
 * whatever the tilt of the axis. The target's distance so gives beta, up to its sign. */
#ifndef IKBENCH_CHARACTERS_BONES_H
#define IKBENCH_CHARACTERS_BONES_H

#include "solvers/algorithms/characters/align.h"
#include "solvers/algorithms/characters/chain.h"
#include "solvers/kinematics/poles.h"

/* In the root's link frame. */
typedef struct limb_shape {
    wvec elbow, axis;
    wvec centre, along, aside;
    wide straight;                /* the middle joint's turn at which beta is zero */
    wide shortest_squared, scale; /* scale = 1 / (longest^2 - shortest^2) */
    mask rigid;                   /* bending changes no distance, as with a bone of no length */
} limb_shape;

/* Nodes between the root and the tip that are not among `joints` keep their values, but for sliders
 * along the bones, which stretch. */
typedef struct limb_plan {
    limb_shape shape; /* at rest, and always if the shape is constant */
    wquat home_turn;  /* of the root, where it is at ease */
    wquat end_ease;
    wvec home;     /* the limb's direction then */
    wangle swivel; /* from the pole's plane; without a pole, see `swivels_from_home` */
    limb joints;
    int goal;
    real inverse_length;
    real least_bend; /* as sin^2(beta / 2). A ball that is never quite straight keeps its plane */
    real side;       /* the only sign of beta that the limits allow, or 0 */
    real stretch;    /* the sliders' travel */
    real settle;     /* without a pole, the share of the way to its easiest swivel that it goes */
    bool has_constant_shape;
    bool is_planar;         /* two hinges with parallel axes */
    bool swivels_from_home; /* without a pole, not from the start's plane */
    bool end_steers;        /* the end's limits, too, may move the swivel */
} limb_plan;

/* Overwrites the wave's pose. */
void limb_prepare(limb_plan *plan, wave *self, int g, limb joints) PER_VARIANT(limb_prepare);
/* `hint` is the axis for a ball that is straight. */
limb_shape limb_measure(const model *m, const wide *pose, const limb_plan *plan, wvec hint)
    PER_VARIANT(limb_measure);
/* Where the lower bone has to end, in the base's frame. */
wvec limb_end_target(const wave *self, const limb_plan *plan) PER_VARIANT(limb_end_target);
/* Sets the limb's joints in the wave's pose. */
void limb_solve(wave *self, const limb_plan *plan) PER_VARIANT(limb_solve);

typedef struct limb_bend {
    wide turn;   /* a hinge's value, or how far a ball turns from its start */
    wangle beta; /* from straight */
    wide side;   /* the sign of beta */
} limb_bend;

LANE_INLINE wvec limb_end(const limb_shape *shape, wangle beta) {
    return wvec_madd(shape->aside, beta.sine, wvec_madd(shape->along, beta.cosine, shape->centre));
}

/* The bend, on its positive side, that comes closest to a distance. */
LANE_INLINE wangle bend_for(const limb_plan *plan, const limb_shape *shape, wide squared_distance) {
    wide cosine_squared = (squared_distance - shape->shortest_squared) * shape->scale;
    cosine_squared = wmin(wmax(cosine_squared, splat(0)), splat(1 - plan->least_bend));
    wide sine_squared = 1 - cosine_squared;
    return (wangle){wsqrt(4 * cosine_squared * sine_squared), cosine_squared - sine_squared};
}

/* The side to which a hinge bends if its limits let it: that of its preferred or start value. */
LANE_INLINE wide hinge_side(const limb_plan *plan, const limb_shape *shape, const node *hinge,
                            wide start) {
    if (plan->side != 0) {
        return splat(plan->side);
    }
    wide beta =
        wrap_angle((hinge->has_preferred ? splat(hinge->preferred[0]) : start) - shape->straight);
    return pick(less(beta, splat(0)), splat(-1), splat(1));
}

/* Bends a hinge to `side`, or to the other where that comes closer within the limits. */
LANE_INLINE limb_bend hinge_bend(const limb_plan *plan, const limb_shape *shape, const node *hinge,
                                 wangle size, wide side, wide start) {
    wide beta = watan2(size.sine, size.cosine);
    wide wanted = madd(side, beta, shape->straight);
    if (!hinge->limited) {
        wanted = angle_near(wanted, start);
    } else if (plan->side == 0) {
        wide middle = splat((hinge->lower + hinge->upper) / 2);
        wide other = angle_near(nmadd(side, beta, shape->straight), middle);
        wanted = angle_near(wanted, middle);
        mask changes = less(wabs(other - scalar_limit(hinge, other)),
                            wabs(wanted - scalar_limit(hinge, wanted)));
        wanted = pick(changes, other, wanted);
        side = pick(changes, -side, side);
    }
    limb_bend bend = {scalar_limit(hinge, pick(shape->rigid, start, wanted)),
                      {size.sine * side, size.cosine},
                      side};
    mask held = shape->rigid;
    if (hinge->limited) {
        held |= less(splat(0), wabs(bend.turn - wanted));
    }
    if (any(held)) {
        bend.beta = wangle_pick(held, wsincos(bend.turn - shape->straight), bend.beta);
    }
    return bend;
}

/* The limb's line, and the side of it that the elbow is on. As the limb flattens, the axis takes
 * over: the slightest kink in a straight limb would otherwise spin it round to face the pole. */
LANE_INLINE half_plane elbow_plane(const limb_plan *plan, const limb_shape *shape, wvec end,
                                   wide side) {
    wvec line = direction_of(end, plan->home);
    wvec normal = wvec_cross(wvec_scale(shape->elbow, splat(plan->inverse_length)), line);
    const real flat = REAL(0.02); /* the elbow's distance from the line, over the limb's length */
    wide say = wmax(flat - wvec_dot(normal, normal) * (1 / flat), splat(32 * REAL_EPSILON));
    return (half_plane){line, wvec_madd(shape->axis, side * say, normal)};
}

/* Where the middle's axis goes for the limb to lie along `line` with the twist of a start pose. */
LANE_INLINE wvec limb_kept_axis(const limb_plan *plan, const limb_shape *shape, wquat root,
                                wide turn, wvec line) {
    wvec start_line = direction_of(limb_end(shape, wsincos(turn - shape->straight)), plan->home);
    half_plane start = {start_line, wvec_across(shape->axis, start_line)};
    return same_twist(half_plane_rotate(root, start), plan->home, line);
}

#endif
