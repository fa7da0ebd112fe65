/* A limb is the longest pair of bones that serves one goal alone and hangs from a ball. A neck of
 * balls fits that too, but is much shorter than the arms that branch off beside it. */
#include "solvers/algorithms/characters/anatomy.h"

#define LEAST_SHARE 0.55 /* of the longest limb at the same fork */

static const limb_joints no_limb = {-1, -1, -1};

int anatomy_fork(const model *m, int g) {
    int i = m->goals[g].node;
    while (i >= 0 && m->nodes[i].goal_count == 1) {
        i = m->nodes[i].parent;
    }
    return i;
}

/* The nearest node at or above `index` that turns, and serves one goal; or -1. */
static int own_joint(const model *m, int index) {
    for (; index >= 0 && m->nodes[index].goal_count == 1; index = m->nodes[index].parent) {
        const node *n = &m->nodes[index];
        if (node_moves(n) && (n->mimics || n->kind == NODE_SHIFT)) {
            return -1;
        }
        if (node_turns(n)) {
            return index;
        }
    }
    return -1;
}

static int own_joint_above(const model *m, int index) {
    return index < 0 ? -1 : own_joint(m, m->nodes[index].parent);
}

static double distance_between(wvec a, wvec b) {
    wide distance = wvec_length(wvec_sub(a, b));
    return lane_get(&distance, 0);
}

/* Twice the geometric mean of the two bones, which is small if either is. */
static double limb_size(const wave *w, int g, limb_joints joints) {
    if (joints.root < 0 || w->model.nodes[joints.root].kind != NODE_BALL) {
        return 0;
    }
    const goal *tip = &w->model.goals[g];
    wvec middle = w->frames[joints.middle].position;
    wvec end = joints.end >= 0 ? w->frames[joints.end].position
                               : wframe_apply(w->frames[tip->node], wvec_splat(tip->offset));
    return 2 * sqrt(distance_between(w->frames[joints.root].position, middle) *
                    distance_between(middle, end));
}

/* A position goal's lower bone runs all the way to the tip, so it is scored by its first part. */
static limb_joints longest_pair(const wave *w, int g) {
    const model *m = &w->model;
    const goal *tip = &m->goals[g];
    limb_joints best = no_limb;
    double best_size = 0;
    if (tip->match != IKB_MATCH_POSITION && tip->match != IKB_MATCH_POSE) {
        return best;
    }
    int end = -1;
    for (int middle = own_joint(m, tip->node); middle >= 0; middle = own_joint_above(m, middle)) {
        limb_joints joints = {own_joint_above(m, middle), middle, end};
        bool can_orient = end >= 0 && m->nodes[end].kind == NODE_BALL;
        double size = can_orient || !tip->has_rotation ? limb_size(w, g, joints) : 0;
        if (size > best_size * 1.001) {
            best = (limb_joints){joints.root, middle, tip->has_rotation ? end : -1};
            best_size = size;
        }
        end = middle;
    }
    return best;
}

static bool is_outgrown(const limb_joints *limbs, const wave *w, int g) {
    const model *m = &w->model;
    for (int other = 0; other < m->goal_count; other++) {
        if (anatomy_fork(m, other) == anatomy_fork(m, g) &&
            limb_size(w, g, limbs[g]) < LEAST_SHARE * limb_size(w, other, limbs[other])) {
            return true;
        }
    }
    return false;
}

void anatomy_find_limbs(limb_joints *limbs, wave *w) {
    const model *m = &w->model;
    pose_rest(m, w->pose);
    wave_place(w, w->pose);
    for (int g = 0; g < m->goal_count; g++) {
        limbs[g] = longest_pair(w, g);
    }
    for (int g = 0; g < m->goal_count; g++) {
        if (limbs[g].root >= 0 && m->nodes[limbs[g].middle].kind == NODE_BALL &&
            is_outgrown(limbs, w, g)) {
            limbs[g] = no_limb;
        }
    }
}
