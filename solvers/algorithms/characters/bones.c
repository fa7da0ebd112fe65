/* Solves one limb: stretch, bend the middle to the target's distance, turn the root to the target
 * and the pole, swivel into the limits, and turn the end to the target's rotation. */
#include "solvers/algorithms/characters/bones.h"

#include "solvers/kinematics/swivel.h"

enum { STRETCH_PASSES = 3 };
#define END_SAY REAL(0.7) /* in the easiest swivel, against the root's */

/* One problem, in the root's socket. */
typedef struct limb_problem {
    const model *model;
    const wide *pose;
    const limb_plan *plan;
    const limb_shape *shape;
    const node *root, *middle;
    wvec target, line;
    wquat end_rotation;
    pole_side pole;
    wvec poleless_normal; /* where the middle's axis goes if no pole says */
} limb_problem;

/* The value of a hinge is in the first row of its joint. */
typedef struct limb_answer {
    wide root[4], middle[4], end[4];
    wide miss; /* what the limits of the root and the end cost, squared, in radians */
    wide side;
} limb_answer;

static wframe end_target(const wave *self, const limb_plan *plan) {
    wframe end = {target_position(self, plan->goal), wquat_identity()};
    if (plan->joints.end >= 0) {
        wframe tip = tip_frame(&self->model, self->pose, plan->joints.end, plan->goal);
        end.rotation = wquat_mul(target_rotation(self, plan->goal), wquat_inverse(tip.rotation));
        end.position = wvec_sub(end.position, wquat_rotate(end.rotation, tip.position));
    }
    return end;
}

wvec limb_end_target(const wave *self, const limb_plan *plan) {
    return end_target(self, plan).position;
}

LANE_INLINE wide start_turn(const limb_problem *p) {
    return p->middle->kind == NODE_HINGE ? p->pose[p->middle->value] : splat(0);
}

/* Gives the end of the bent limb, and writes the middle joint's value. */
LANE_INLINE wvec bend_middle(const limb_problem *p, wide *side, wide *value) {
    const limb_shape *shape = p->shape;
    wangle size = bend_for(p->plan, shape, wvec_dot(p->target, p->target));
    if (p->middle->kind == NODE_HINGE) {
        limb_bend bend = hinge_bend(p->plan, shape, p->middle, size, *side, start_turn(p));
        *side = bend.side;
        *value = bend.turn;
        return limb_end(shape, bend.beta);
    }
    limb joints = p->plan->joints;
    wquat socket = socket_frame(p->model, p->pose, joints.root, joints.middle).rotation;
    wide turn = pick(shape->rigid, splat(0), shape->straight + watan2(size.sine, size.cosine));
    wquat start = wquat_read(p->pose + p->middle->value);
    wquat bent =
        wquat_unit(wquat_mul(wquat_about(wquat_unrotate(socket, shape->axis), turn), start));
    bent = ball_limit(p->middle, bent);
    wquat_write(value, bent);
    wvec lower = wvec_sub(limb_end(shape, wsincos(-shape->straight)), shape->elbow);
    wvec bone = wquat_unrotate(wquat_mul(socket, start), lower);
    return wvec_add(shape->elbow, wquat_rotate(wquat_mul(socket, bent), bone));
}

/* The end's socket in the root's link frame, with the middle joint at `value`. */
LANE_INLINE wquat end_socket(const limb_problem *p, const wide *value) {
    limb joints = p->plan->joints;
    wquat middle = socket_frame(p->model, p->pose, joints.root, joints.middle).rotation;
    middle = p->middle->kind == NODE_HINGE ? wquat_turn_z(middle, half_sincos(*value))
                                           : wquat_mul(middle, wquat_read(value));
    return wquat_mul(middle, socket_frame(p->model, p->pose, joints.middle, joints.end).rotation);
}

/* Writes the nearest rotation within a ball's limits, and gives about the squared angle to it. */
LANE_INLINE wide hold_ball(const node *ball, wquat rotation, wide *value) {
    wquat held = ball_limit(ball, rotation);
    wquat_write(value, held);
    if (!ball->limited) {
        return splat(0);
    }
    wvec half_turn = wquat_vector(wquat_mul(held, wquat_inverse(rotation)));
    return 4 * wvec_dot(half_turn, half_turn);
}

LANE_INLINE wquat face_pole(const limb_problem *p, wvec end, wide side) {
    half_plane from = elbow_plane(p->plan, p->shape, end, side);
    half_plane to = {p->line, p->pole.normal};
    wangle swivel = p->plan->swivel;
    mask poleless = unless(p->pole.defined);
    if (any(poleless)) {
        from.normal = wvec_pick(poleless, wvec_across(p->shape->axis, from.line), from.normal);
        to.normal = wvec_pick(poleless, p->poleless_normal, to.normal);
        mask kept = p->plan->swivels_from_home ? mask_of(0) : poleless;
        swivel = wangle_pick(kept, wangle_zero(), swivel);
    }
    return align(from, to, swivel);
}

/* A ball's value, and the line about which the swivel turns it, in its socket. */
typedef struct swivelled {
    wquat value;
    wvec line;
} swivelled;

/* Seen from its socket, the end turns the other way. */
LANE_INLINE swivelled end_under(const limb_problem *p, wquat root, wquat socket) {
    wquat back = wquat_inverse(wquat_mul(root, socket));
    return (swivelled){wquat_mul(back, p->end_rotation),
                       wquat_rotate(back, wvec_scale(p->line, splat(-1)))};
}

/* About half the swivel that would bring a ball nearest to a rotation. */
LANE_INLINE wide half_swivel_to(swivelled ball, wquat ease) {
    wquat turn = wquat_mul(ease, wquat_inverse(ball.value));
    return wvec_dot(wquat_vector(turn), ball.line) * turn.w;
}

LANE_INLINE wquat settle(const limb_problem *p, wquat root, wquat socket) {
    const limb_plan *plan = p->plan;
    wide half = half_swivel_to((swivelled){root, p->line}, plan->home_turn);
    if (plan->joints.end >= 0) {
        half += (half_swivel_to(end_under(p, root, socket), plan->end_ease) - half) * END_SAY;
    }
    wquat settled = swivel_apply(root, p->line, small_sincos(half * plan->settle));
    return wquat_pick(p->pole.defined, root, settled);
}

static void turn_ball_root(const limb_problem *p, wvec end, limb_answer *answer) {
    const limb_plan *plan = p->plan;
    const node *wrist = plan->joints.end >= 0 ? &p->model->nodes[plan->joints.end] : NULL;
    wquat socket = wrist ? end_socket(p, answer->middle) : wquat_identity();
    wquat root = face_pole(p, end, answer->side);
    root = plan->settle > 0 ? settle(p, root, socket) : root;
    swivel_range range;
    range.count = 0;
    swivel_restrict(&range, p->root, root, p->line);
    if (wrist && wrist->limited && plan->end_steers) {
        swivelled ball = end_under(p, root, socket);
        swivel_restrict(&range, wrist, ball.value, ball.line);
    }
    root = range.count ? swivel_apply(root, p->line, swivel_nearest(&range)) : root;
    answer->miss = hold_ball(p->root, root, answer->root);
    if (wrist) {
        wquat value = end_under(p, wquat_read(answer->root), socket).value;
        answer->miss += hold_ball(wrist, wquat_unit(value), answer->end);
    }
}

static void turn_hinge_root(const limb_problem *p, wvec end, limb_answer *answer) {
    wide turn = angle_near(turn_about_z(end, p->target), p->pose[p->root->value]);
    answer->root[0] = hinge_limit(p->root, turn);
    wquat root = wquat_turn_z(wquat_identity(), half_sincos(answer->root[0]));
    wvec miss = wvec_sub(wquat_rotate(root, end), p->target);
    miss = wvec_scale(miss, splat(p->plan->inverse_length));
    answer->miss = wvec_dot(miss, miss);
    if (p->plan->joints.end >= 0) {
        wquat value = end_under(p, root, end_socket(p, answer->middle)).value;
        answer->miss +=
            hold_ball(&p->model->nodes[p->plan->joints.end], wquat_unit(value), answer->end);
    }
}

static void attempt(const limb_problem *p, wide side, limb_answer *answer) {
    answer->side = side;
    wvec end = bend_middle(p, &answer->side, answer->middle);
    if (p->root->kind == NODE_BALL) {
        turn_ball_root(p, end, answer);
    } else {
        turn_hinge_root(p, end, answer);
    }
}

LANE_INLINE wide first_side(const limb_problem *p) {
    if (p->middle->kind != NODE_HINGE) {
        return splat(1);
    }
    wide side = hinge_side(p->plan, p->shape, p->middle, start_turn(p));
    if (p->root->kind == NODE_HINGE && p->plan->side == 0) {
        /* Without a swivel, all that a pole can choose is the side. */
        wide facing = p->pole.normal.z * p->shape->axis.z * p->plan->swivel.cosine;
        side = pick(p->pole.defined, times_sign(splat(1), facing), side);
    }
    return side;
}

/* Sets every slider along the bones to one share of its travel. */
static void set_stretch(const limb_problem *p, wide *pose, wide share) {
    const node *nodes = p->model->nodes;
    limb joints = p->plan->joints;
    int last = joints.end >= 0 ? joints.end : p->model->goals[p->plan->goal].node;
    for (const node *n = &nodes[last]; n != p->root; n = &nodes[n->parent]) {
        if (node_moves(n) && n->kind == NODE_SLIDER && isfinite(n->upper)) {
            wide slack = scalar_limit(n, splat(0));
            pose[n->value] = scalar_limit(n, madd(n->upper - slack, share, slack));
        }
    }
}

/* Lengthens the bones by what the limb falls short. For a limb that can straighten, one pass is
 * exact. `shape` is the one that the problem points at. */
static void stretch(const limb_problem *p, wide *pose, limb_shape *shape, wvec hint) {
    wide share = splat(0);
    wide distance = wvec_length(p->target);
    for (int pass = 0;; pass++) {
        set_stretch(p, pose, share);
        *shape = limb_measure(p->model, pose, p->plan, hint);
        if (pass == STRETCH_PASSES) {
            return;
        }
        wide side = first_side(p);
        wide value[4];
        wide shortfall = distance - wvec_length(bend_middle(p, &side, value));
        mask falls_short = less(distance * (8 * REAL_EPSILON), shortfall);
        if (!any(falls_short)) {
            return;
        }
        share = pick(falls_short, wmin(share + shortfall / p->plan->stretch, splat(1)), share);
    }
}

static wvec poleless_normal(const limb_problem *p) {
    const limb_plan *plan = p->plan;
    if (plan->swivels_from_home) {
        wvec at_home = wvec_across(wquat_rotate(plan->home_turn, p->shape->axis), plan->home);
        return arc_carry(arc_between(plan->home, p->line), at_home);
    }
    return limb_kept_axis(plan, p->shape, wquat_read(p->pose + p->root->value), start_turn(p),
                          p->line);
}

/* Reads the targets. Gives the axis about which a straight ball would bend towards the pole. */
static wvec read_problem(limb_problem *p, const wave *self) {
    const limb_plan *plan = p->plan;
    wframe socket = socket_frame(p->model, p->pose, -1, plan->joints.root);
    wframe end = end_target(self, plan);
    p->target = wframe_unapply(socket, end.position);
    if (plan->is_planar) {
        p->target.z = plan->shape.centre.z;
    }
    p->line = direction_of(p->target, plan->home);
    p->end_rotation = wquat_mul(wquat_inverse(socket.rotation), end.rotation);
    p->pole = (pole_side){wvec_zero(), mask_of(0)};
    if (p->model->goals[plan->goal].has_pole) {
        wvec pole = wframe_unapply(socket, target_pole(self, plan->goal));
        p->pole = side_of_pole(wvec_scale(pole, splat(plan->inverse_length)), p->line);
    }
    return p->middle->kind == NODE_BALL
               ? wquat_unrotate(wquat_read(p->pose + p->root->value), p->pole.normal)
               : wvec_zero();
}

static void write_answer(const limb_problem *p, wide *pose, const limb_answer *answer, mask lanes) {
    rows_take(pose + p->root->value, answer->root, p->root->kind == NODE_BALL ? 4 : 1, lanes);
    rows_take(pose + p->middle->value, answer->middle, p->middle->kind == NODE_BALL ? 4 : 1, lanes);
    if (p->plan->joints.end >= 0) {
        rows_take(pose + p->model->nodes[p->plan->joints.end].value, answer->end, 4, lanes);
    }
}

void limb_solve(wave *self, const limb_plan *plan) {
    const model *m = &self->model;
    limb_shape measured;
    limb_problem p;
    p.model = m;
    p.pose = self->pose;
    p.plan = plan;
    p.shape = plan->has_constant_shape ? &plan->shape : &measured;
    p.root = &m->nodes[plan->joints.root];
    p.middle = &m->nodes[plan->joints.middle];
    wvec hint = read_problem(&p, self);
    if (!plan->has_constant_shape) {
        measured = limb_measure(m, self->pose, plan, hint);
    }
    bool lacks_pole = p.root->kind == NODE_BALL && any(unless(p.pole.defined));
    p.poleless_normal = lacks_pole ? poleless_normal(&p) : wvec_zero();
    if (plan->stretch > 0) {
        stretch(&p, self->pose, &measured, hint);
    }

    limb_answer first;
    attempt(&p, first_side(&p), &first);
    real allowed = m->position_tolerance * plan->inverse_length / 2;
    mask hindered = less(splat(allowed * allowed), first.miss);
    if (p.middle->kind != NODE_HINGE || plan->side != 0 || !any(hindered)) {
        write_answer(&p, self->pose, &first, mask_of(ALL_LANES));
        return;
    }
    limb_answer second;
    attempt(&p, -first.side, &second);
    mask better = hindered & less(second.miss, first.miss * REAL(0.99));
    write_answer(&p, self->pose, &first, unless(better));
    write_answer(&p, self->pose, &second, better);
}
