#include "solvers/lanes/poles.h"

/* Where a limit forbids the pole, swivelling for ever would keep the tip from its target. */
enum { SWIVELLED_ITERATIONS = 8 };

static bool is_moving_ball(const node *n) {
    return n->kind == NODE_BALL && n->column >= 0;
}

/* Among the nodes that serve this goal alone: the first hinge with a bone on each side and the
 * ball above it, or else the topmost ball and the node half way down from it. */
static limb find_limb(const model *m, const goal *g) {
    limb found = {-1, -1, -1};
    if (g->node < 0 || g->match == IKB_MATCH_AIM) {
        found.root = g->node >= 0 && is_moving_ball(&m->nodes[g->node]) ? g->node : -1;
        return found;
    }
    int hinge = -1;
    int below_root = 0;
    bool has_bone_below = g->has_offset;
    for (int i = g->node, depth = 0; i >= 0 && m->nodes[i].goal_count == 1;
         i = m->nodes[i].parent, depth++) {
        const node *n = &m->nodes[i];
        if (is_moving_ball(n) && depth > 0) {
            found.root = i;
            below_root = depth;
            if (hinge >= 0) {
                break;
            }
        }
        hinge = hinge < 0 && n->kind == NODE_HINGE && has_bone_below && n->has_offset ? i : hinge;
        has_bone_below |= n->has_offset;
    }
    found.middle = g->node;
    for (int steps = (below_root - g->has_offset + 1) / 2; steps > 0; steps--) {
        found.middle = m->nodes[found.middle].parent;
    }
    found.middle = hinge > found.root ? hinge : found.middle;
    found.end = g->has_rotation && found.middle != g->node && is_moving_ball(&m->nodes[g->node])
                    ? g->node
                    : -1;
    return found;
}

limb *limbs_find(const model *m, arena *memory) {
    limb *limbs = ARENA_NEW(memory, limb, m->goal_count);
    for (int g = 0; limbs && g < m->goal_count; g++) {
        limbs[g] = m->goals[g].has_pole ? find_limb(m, &m->goals[g]) : (limb){-1, -1, -1};
    }
    return limbs;
}

static void turn_ball(wave *self, int index, wvec axis_world, wide angle, mask lanes) {
    const node *n = &self->model.nodes[index];
    wquat before = wquat_read(self->pose + n->value);
    wquat turn = wquat_about(wquat_unrotate(self->frames[index].rotation, axis_world), angle);
    wquat after = ball_limit(n, wquat_unit(wquat_mul(before, turn)));
    wquat_write(self->pose + n->value, wquat_pick(lanes, after, before));
}

static void swivel(wave *self, int index, limb arm, mask lanes) {
    const goal *g = &self->model.goals[index];
    wframe carrier = self->frames[g->node];
    wvec root = self->frames[arm.root].position;
    wvec axis;
    wvec bend;
    if (g->match == IKB_MATCH_AIM) {
        axis = wvec_unit(wvec_sub(target_position(self, index), root));
        bend = wquat_rotate(carrier.rotation, wvec_splat(g->up));
    } else {
        wvec tip = arm.end >= 0 ? carrier.position : wframe_apply(carrier, wvec_splat(g->offset));
        axis = wvec_unit(wvec_sub(tip, root));
        bend = wvec_unit(wvec_sub(self->frames[arm.middle].position, root));
    }
    bend = wvec_across(bend, axis);
    wvec pole = wvec_across(wvec_unit(wvec_sub(target_pole(self, index), root)), axis);
    /* A straight limb, or a pole on its line, gives no plane: the present one is kept. */
    lanes &= less(splat(REAL(1e-8)), wmin(wvec_dot(bend, bend), wvec_dot(pole, pole)));
    wide angle =
        watan2(wvec_dot(axis, wvec_cross(bend, pole)), wvec_dot(bend, pole)) + g->pole_angle;
    turn_ball(self, arm.root, axis, angle, lanes);
    if (arm.end >= 0) {
        turn_ball(self, arm.end, axis, -angle, lanes);
    }
}

void poles_follow(wave *self, const limb *limbs, wide iteration) {
    mask early = less(iteration, splat(SWIVELLED_ITERATIONS));
    for (int g = 0; g < self->model.goal_count; g++) {
        if (limbs[g].root < 0) {
            continue;
        }
        /* Without limits a swivel costs the tip nothing, so it can go on to the end. */
        swivel(self, g, limbs[g],
               self->model.nodes[limbs[g].root].limited ? early : mask_of(ALL_LANES));
    }
    wave_place(self, self->pose);
}
