/* Frames and joints along the path from the base to one goal. */
#ifndef IKBENCH_CHARACTERS_CHAIN_H
#define IKBENCH_CHARACTERS_CHAIN_H

#include "solvers/core/geometry.h"
#include "solvers/kinematics/wave.h"

/* What the closed forms for chains take, beside their kinds of goal. */
#define CHAIN_FEATURES                                                                             \
    (IKB_TAKES_SEVERAL_GOALS | IKB_TAKES_POLES | IKB_TAKES_HINGES | IKB_TAKES_SLIDERS |            \
     IKB_TAKES_BALLS | IKB_TAKES_FLOATING_JOINTS)

LANE_INLINE bool node_moves(const node *n) {
    return n->column >= 0;
}

LANE_INLINE bool node_turns(const node *n) {
    return node_moves(n) && !node_translates(n);
}

LANE_INLINE const ikb_joint *node_joint(const model *m, int index) {
    return ikb_rig_joint(ikb_task_rig(m->task), m->nodes[index].joint);
}

LANE_INLINE const char *tip_name(const model *m, int g) {
    return ikb_rig_joint(ikb_task_rig(m->task), ikb_task_goal(m->task, g)->tip)->link;
}

/* A point in the frame's own coordinates. */
LANE_INLINE wvec wframe_unapply(wframe f, wvec point) {
    return wquat_unrotate(f.rotation, wvec_sub(point, f.position));
}

/* A point of the base, in the socket of a node that hangs from the base. */
LANE_INLINE wvec socket_point(const node *n, wvec point) {
    point = wvec_sub(point, wvec_splat(n->offset));
    return n->has_turn ? wquat_unrotate(wquat_splat(n->turn), point) : point;
}

/* The same angle, within half a turn of `near`. */
LANE_INLINE wide angle_near(wide angle, wide near) {
    return nmadd(wround((angle - near) * (1 / (2 * REAL_PI))), splat(2 * REAL_PI), angle);
}

/* The value of a hinge that is nearest to an angle, round the circle. */
LANE_INLINE wide hinge_limit(const node *n, wide angle) {
    return scalar_limit(n,
                        n->limited ? angle_near(angle, splat((n->lower + n->upper) / 2)) : angle);
}

/* About the given share of the way from one rotation to another, and exact at 0, 1/2 and 1. */
LANE_INLINE wquat wquat_mix(wquat from, wquat to, wide share) {
    wide kept = times_sign(1 - share, wquat_dot(from, to));
    wvec vector = wvec_madd(wquat_vector(from), kept, wvec_scale(wquat_vector(to), share));
    return wquat_unit(wquat_of(vector, madd(from.w, kept, to.w * share)));
}

/* The frame in which a node's joint moves, as seen from the link of an ancestor, or of -1 for the
 * base. */
wframe socket_frame(const model *m, const wide *pose, int above, int index)
    PER_VARIANT(socket_frame);
/* A goal's tip, likewise. */
wframe tip_frame(const model *m, const wide *pose, int above, int g) PER_VARIANT(tip_frame);

/* The identity; or the centre of a free ball, which says where a skeleton stands. */
wquat ball_rest(const model *m, int index) PER_VARIANT(ball_rest);
/* Where a ball is at ease: its preferred rotation, or else the nearest to rest that it can take. */
wquat ball_ease(const model *m, int index) PER_VARIANT(ball_ease);
/* The middle of a ball's travel: its preferred rotation, or else the centre of its limits. */
wquat ball_home(const model *m, int index) PER_VARIANT(ball_home);
/* Sets every joint to zero, and every ball to rest. */
void pose_rest(const model *m, wide *pose) PER_VARIANT(pose_rest);

/* Refuses a goal that shares a moving joint with another. */
ikb_status chain_require_own(const model *m, int g, ikb_error *error)
    PER_VARIANT(chain_require_own);

/* Measures the wave's pose, and says which lanes meet every goal. */
LANE_INLINE mask wave_claim(wave *self) {
    wave_place(self, self->pose);
    wave_compare(self);
    return self->solved;
}

/* Whether a closed form's own rounding is so far within the tolerances that its answers need not be
 * measured. */
bool rounding_is_negligible(const model *m) PER_VARIANT(rounding_is_negligible);

#endif
