/* The best motion of one joint on its own, given where some points on its link should go and how
 * the link should turn. CCD and FABRIK are both made of this. Everything is in the base's frame. */
#ifndef IKBENCH_LINEAR_PULL_H
#define IKBENCH_LINEAR_PULL_H

#include "solvers/kinematics/joints.h"
#include "solvers/linear/cholesky.h"

typedef struct pull {
    const node *node;
    wframe frame; /* of the joint's link */
    wvec axis;    /* of a hinge or slider */

    /* A hinge: the merit falls by cosine * cos(angle) + sine * sin(angle). */
    wide cosine, sine;
    /* A ball: inertia * gibbs = sum, where gibbs is the axis times tan(angle / 2).
     * A translation: weight * travel = sum. */
    wide inertia[TRIANGLE(3)];
    wide weight;
    wvec sum;
} pull;

/* A turn about the joint's pivot, or a translation. */
typedef struct motion {
    wquat turn;
    wvec travel;
} motion;

LANE_INLINE pull pull_begin(const node *n, wframe frame) {
    return (pull){.node = n, .frame = frame, .axis = wquat_z_axis(frame.rotation)};
}

/* A rotation with Gibbs vector g takes a to b exactly when b - a = g x (a + b), which is linear in
 * g (the optimal linear attitude estimator). Both are first given the same length. */
LANE_INLINE void pull_ball_point(pull *self, wvec a, wvec b, wide weight) {
    wide a_length = wvec_length(a);
    wide b_length = wvec_length(b);
    wide share = weight / madd(a_length, b_length, splat(REAL_TINY));
    wvec s = wvec_madd(a, b_length, wvec_scale(b, a_length));
    wvec weighted = wvec_scale(s, share);
    wvec squares = {weighted.x * s.x, weighted.y * s.y, weighted.z * s.z};
    self->inertia[LOWER(0, 0)] += squares.y + squares.z;
    self->inertia[LOWER(1, 1)] += squares.x + squares.z;
    self->inertia[LOWER(2, 2)] += squares.x + squares.y;
    self->inertia[LOWER(1, 0)] -= weighted.y * s.x;
    self->inertia[LOWER(2, 0)] -= weighted.z * s.x;
    self->inertia[LOWER(2, 1)] -= weighted.z * s.y;
    self->sum = wvec_madd(wvec_cross(a, b), weight + weight, self->sum);
}

/* For a joint that turns: what is `a` from its pivot should be `b` from it. */
LANE_INLINE void pull_offset(pull *self, wvec a, wvec b, wide weight) {
    if (self->node->kind == NODE_BALL) {
        pull_ball_point(self, a, b, weight);
        return;
    }
    wvec tangent = wvec_cross(self->axis, a);
    self->cosine = madd(wvec_dot(tangent, wvec_cross(self->axis, b)), weight, self->cosine);
    self->sine = madd(wvec_dot(tangent, b), weight, self->sine);
}

/* The point of the link that is at `from` should be at `to`. */
LANE_INLINE void pull_point(pull *self, wvec from, wvec to, wide weight) {
    if (node_translates(self->node)) {
        self->sum = wvec_madd(wvec_sub(to, from), weight, self->sum);
        self->weight += weight;
        return;
    }
    pull_offset(self, wvec_sub(from, self->frame.position), wvec_sub(to, self->frame.position),
                weight);
}

/* The link should make this turn. */
LANE_INLINE void pull_turn(pull *self, wquat turn, wide weight) {
    if (self->node->kind == NODE_HINGE) {
        wide along = wvec_dot(wquat_vector(turn), self->axis);
        self->cosine = madd(nmadd(along, along, turn.w * turn.w), weight, self->cosine);
        self->sine = madd(along * turn.w, weight + weight, self->sine);
    } else if (self->node->kind == NODE_BALL) {
        UNROLLED
        for (int k = 0; k < 3; k++) {
            self->inertia[LOWER(k, k)] = madd(wabs(turn.w), 4 * weight, self->inertia[LOWER(k, k)]);
        }
        self->sum = wvec_madd(wquat_vector(turn), times_sign(4 * weight, turn.w), self->sum);
    }
}

/* Turns a ball by `gain` times a rotation of any length, as far as its limits allow. */
LANE_INLINE wquat ball_follow(const node *n, wide *pose, wquat world, wquat wanted, wide gain) {
    wquat turn = wquat_unit(wquat_of(wvec_scale(wquat_vector(wanted), gain), wanted.w));
    wquat before = wquat_read(pose + n->value);
    ball_set(n, pose,
             wquat_mul(before, wquat_of(wquat_unrotate(world, wquat_vector(turn)), turn.w)));
    if (!n->limited) {
        return turn;
    }
    wquat allowed = wquat_mul(wquat_inverse(before), wquat_read(pose + n->value));
    return wquat_of(wquat_rotate(world, wquat_vector(allowed)), allowed.w);
}

/* The shortest turn of a towards b, not of unit length. Vectors that are mere rounding beside
 * `reach` give almost none. */
LANE_INLINE wquat turn_towards(wvec a, wvec b, real reach) {
    wide lengths = wsqrt(wvec_dot(a, a) * wvec_dot(b, b));
    return wquat_of(wvec_cross(a, b), lengths + wvec_dot(a, b) + 4 * REAL_EPSILON * reach * reach);
}

LANE_INLINE wquat pull_ball_turn(pull *self) {
    /* Points on one line leave the turn about it open. A little damping chooses none. */
    wide *inertia = self->inertia;
    wide slack = madd(inertia[LOWER(0, 0)] + inertia[LOWER(1, 1)] + inertia[LOWER(2, 2)],
                      splat(REAL(1e-4)), splat(REAL_EPSILON));
    UNROLLED
    for (int k = 0; k < 3; k++) {
        inertia[LOWER(k, k)] += slack;
    }
    wide gibbs[3];
    wvec_write(gibbs, self->sum);
    cholesky_factor(inertia, 3);
    cholesky_solve(inertia, gibbs, 3);
    return wquat_of(wvec_read(gibbs), splat(1));
}

/* Changes a hinge's or slider's value within its limits, and gives the change. */
LANE_INLINE wide scalar_follow(const node *n, wide *pose, wide change) {
    wide before = pose[n->value];
    pose[n->value] = scalar_limit(n, before + change);
    return n->limited ? pose[n->value] - before : change;
}

/* Moves the joint by `gain` times its best motion, as far as its limits allow. */
LANE_INLINE motion pull_follow(pull *self, wide *pose, wide gain) {
    const node *n = self->node;
    motion made = {wquat_identity(), wvec_zero()};
    if (n->kind == NODE_HINGE) {
        /* The offset keeps a hinge still when all its points lie on its axis. */
        wide angle = watan2(self->sine, self->cosine + 16 * REAL_EPSILON) * gain;
        made.turn = wquat_about(self->axis, scalar_follow(n, pose, angle));
    } else if (n->kind == NODE_BALL) {
        made.turn = ball_follow(n, pose, self->frame.rotation, pull_ball_turn(self), gain);
    } else {
        made.travel = wvec_scale(self->sum, gain / (self->weight + REAL_TINY));
        if (n->kind == NODE_SLIDER) {
            made.travel =
                wvec_scale(self->axis, scalar_follow(n, pose, wvec_dot(made.travel, self->axis)));
        } else {
            wvec local = wquat_unrotate(self->frame.rotation, made.travel);
            wvec_write(pose + n->value, wvec_add(wvec_read(pose + n->value), local));
        }
    }
    return made;
}

/* Where a point on the joint's link goes. */
LANE_INLINE wvec motion_carry(const node *n, motion made, wvec pivot, wvec point) {
    return node_translates(n) ? wvec_add(point, made.travel)
                              : wvec_add(pivot, wquat_rotate(made.turn, wvec_sub(point, pivot)));
}

LANE_INLINE wframe motion_carry_link(motion made, wframe link) {
    return (wframe){wvec_add(link.position, made.travel), wquat_mul(made.turn, link.rotation)};
}

#endif
