/* FABRIK on rigid links, for hinges, sliders, limits, rotation goals and trees.
 *
 * A point cannot carry a hinge's axis or a cone, so both passes move whole frames. Backwards, each
 * link is hung on its child and turned, by their joint alone, towards where it was; a link with
 * several children takes their mean, as the paper's sub-bases do. Forwards, each link is hung on
 * its parent and turned towards where the backward pass left it. */
#include "solvers/algorithms/fabrik.h"
#include "solvers/lanes/pull.h"

typedef struct rigid_link {
    wframe wished; /* where the backward pass puts it; a sum until `votes` is taken out */
    int votes;
    int first_child, next_sibling; /* -1 for none */
    real hold;
} rigid_link;

static void vote(rigid_link *on, wframe frame) {
    if (on->votes++ == 0) {
        on->wished = frame;
        return;
    }
    wquat *sum = &on->wished.rotation;
    wide side = times_sign(splat(1), wquat_dot(*sum, frame.rotation));
    *sum = wquat_of(wvec_madd(wquat_vector(frame.rotation), side, wquat_vector(*sum)),
                    madd(frame.rotation.w, side, sum->w));
    on->wished.position = wvec_add(on->wished.position, frame.position);
}

static wframe count_votes(rigid_link *on) {
    if (on->votes > 1) {
        on->wished.position = wvec_scale(on->wished.position, splat(1 / (real)on->votes));
        on->wished.rotation = wquat_unit(on->wished.rotation);
    }
    on->votes = 0;
    return on->wished;
}

/* The link that carries a goal, with its effector on the target. */
static wframe reach_goal(const fabrik *self, int index) {
    const wave *w = &self->search.wave;
    const goal *g = &w->model.goals[index];
    const goal_error *error = &w->errors[index];
    wide relax = search_relaxation(&self->search, self->relax);
    wframe old = w->frames[g->node];
    wvec arm = wvec_sub(error->effector, old.position);
    wvec target = wvec_madd(error->position, relax, error->effector);
    wquat turn = g->has_rotation
                     ? wquat_of(wvec_scale(wquat_vector(error->turn), relax), error->turn.w)
                     : turn_towards(arm, wvec_sub(target, old.position), w->model.reach);
    turn = wquat_unit(turn);
    return (wframe){g->has_position ? wvec_sub(target, wquat_rotate(turn, arm)) : old.position,
                    wquat_mul(turn, old.rotation)};
}

/* The parent's frame that the present value of the joint gives. */
LANE_INLINE wframe hang_parent(const node *n, wframe child, const wide *pose) {
    wvec pivot = node_translates(n)
                     ? wvec_sub(child.position, wquat_rotate(child.rotation, node_travel(n, pose)))
                     : child.position;
    wquat rotation = wquat_mul(child.rotation, wquat_inverse(node_rotation(n, pose)));
    return (wframe){wvec_sub(pivot, wquat_rotate(rotation, wvec_splat(n->offset))), rotation};
}

static wframe reach_backwards(fabrik *self, int index, wframe child) {
    wave *w = &self->search.wave;
    const node *n = &w->model.nodes[index];
    wframe parent = hang_parent(n, child, w->pose);
    if (n->column < 0) {
        return parent;
    }
    wframe old = w->frames[n->parent];
    pull wanted = pull_begin(n, child);
    if (n->has_offset || node_translates(n)) {
        pull_point(&wanted, parent.position, old.position,
                   splat(1 / (w->model.reach * w->model.reach)));
    }
    pull_turn(&wanted, wquat_mul(old.rotation, wquat_inverse(parent.rotation)),
              splat(self->links[n->parent].hold));
    /* To move the parent one way, the joint moves the other. */
    motion made = pull_follow(&wanted, w->pose, splat(-n->mobility));
    motion back = {wquat_inverse(made.turn), wvec_sub(wvec_zero(), made.travel)};
    return (wframe){motion_carry(n, back, child.position, parent.position),
                    wquat_mul(back.turn, parent.rotation)};
}

static void reach_forwards(fabrik *self, int index) {
    wave *w = &self->search.wave;
    const model *m = &w->model;
    const node *n = &m->nodes[index];
    const rigid_link *own = &self->links[index];
    wframe frame = w->frames[index] = node_place(n, w->frames[n->parent], w->pose);
    if (n->column < 0) {
        return;
    }
    wide weight = splat(1 / (m->reach * m->reach));
    wide hold = splat(own->hold);
    pull wanted = pull_begin(n, frame);
    int carried = n->goal_count;
    for (int child = own->first_child; child >= 0; child = self->links[child].next_sibling) {
        carried -= m->nodes[child].goal_count;
        if (m->nodes[child].has_offset || node_translates(n)) {
            wvec offset = wvec_splat(m->nodes[child].offset);
            wvec wished = node_translates(&m->nodes[child]) ? wframe_apply(own->wished, offset)
                                                            : self->links[child].wished.position;
            pull_point(&wanted, wframe_apply(frame, offset), wished, weight);
        }
    }
    /* A node's own goals come last among those below it. */
    for (int place = n->first_goal + n->goal_count - carried; carried-- > 0; place++) {
        int g = m->goal_order[place];
        wvec tip = wframe_apply(frame, wvec_splat(m->goals[g].offset));
        if (m->goals[g].match == IKB_MATCH_AIM) {
            wide distance = wvec_length(wvec_sub(target_position(w, g), tip));
            tip = wvec_madd(wquat_rotate(frame.rotation, wvec_splat(m->goals[g].forward)), distance,
                            tip);
        }
        pull_point(&wanted, tip, target_position(w, g), w->errors[g].position_weight);
        hold += w->errors[g].rotation_weight;
    }
    pull_turn(&wanted, wquat_mul(own->wished.rotation, wquat_inverse(frame.rotation)), hold);
    motion made = pull_follow(&wanted, w->pose, splat(n->mobility));
    w->frames[index] = motion_carry_link(made, frame);
}

static void step(search *base) {
    fabrik *self = (fabrik *)base;
    const model *m = &base->wave.model;
    for (int g = 0; g < m->goal_count; g++) {
        if (m->goals[g].node >= 0) {
            vote(&self->links[m->goals[g].node], reach_goal(self, g));
        }
    }
    for (int i = m->node_count - 1; i >= 0; i--) {
        wframe wished = count_votes(&self->links[i]);
        if (m->nodes[i].parent >= 0) {
            vote(&self->links[m->nodes[i].parent], reach_backwards(self, i, wished));
        }
    }
    for (int i = 0; i < m->node_count; i++) {
        reach_forwards(self, i);
    }
}

void fabrik_use_links(fabrik *self) {
    const model *m = &self->search.wave.model;
    self->search.step = step;
    self->links = ARENA_NEW(&self->search.wave.memory, rigid_link, m->node_count);
    if (!self->links) {
        return;
    }
    int depth = 1;
    for (int g = 0; g < m->goal_count; g++) {
        int length = 0;
        for (int i = m->goals[g].node; i >= 0; i = m->nodes[i].parent) {
            length++;
        }
        depth = length > depth ? length : depth;
    }
    for (int i = 0; i < m->node_count; i++) {
        rigid_link *each = &self->links[i];
        /* A rotation weighs like points at the distance of an average bone. */
        *each = (rigid_link){.first_child = -1,
                             .next_sibling = -1,
                             .hold = self->hold / ((real)depth * (real)depth)};
        if (m->nodes[i].parent >= 0) {
            each->next_sibling = self->links[m->nodes[i].parent].first_child;
            self->links[m->nodes[i].parent].first_child = i;
        }
    }
}
