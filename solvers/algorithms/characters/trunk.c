/* Each aim is a row of a small linear system: three for a position, three for a rotation, and just
 * one for a limb, its root's distance from the target. The step is the least motion that meets
 * them, J' (J J' + damping)^-1 wanted, with each joint's columns scaled by how readily it moves. */
#include "solvers/algorithms/characters/trunk.h"

#include "solvers/algorithms/characters/anatomy.h"
#include "solvers/linear/cholesky.h"

#define PELVIS_TRAVEL 2.0 /* how readily each part moves, against a joint of the spine */
#define PELVIS_TURN 1.0
#define NECK 2.0
#define FIRM_DAMPING REAL(1e-5) /* of a row that has to be met */
#define ERROR_DAMPING REAL(0.1) /* more, per squared error, for when it cannot be */
#define REACH_DAMPING REAL(0.5) /* of a limb's row, which only leans on the trunk */

/* A motion changes the row by force . (travel of the point) + torque . (turn). */
typedef struct aim_row {
    wvec point, force, torque;
} aim_row;

typedef struct trunk_joint {
    wquat ease;
    const node *node;
    int first_row, end_row; /* those of the goals below it */
    real column_scale;
} trunk_joint;

/* What one goal asks of the trunk. */
typedef struct trunk_goal {
    wquat to_pelvis; /* the pelvis's rotation in the tip's frame, at rest */
    wide reach;      /* the distance that a limb is to span */
    int first_row;
    bool steers; /* its rotation tells which way the pelvis faces */
} trunk_goal;

struct trunk {
    wvec up; /* the pelvis's own, at rest, in its socket */
    trunk_style style;
    const limb_plan *limbs;
    trunk_joint *joints;
    trunk_goal *goals;
    const node *pelvis; /* a floating root's ball whose rotation no goal fixes, or NULL */
    int joint_count, row_count;
    aim_row *rows;
    wvec *columns; /* per joint and row */
    wide *system, *wanted;
};

static bool is_limb(const trunk *self, int g) {
    return self->limbs[g].joints.root >= 0;
}

static int row_count_of(const trunk *self, const model *m, int g) {
    ikb_match match = m->goals[g].match;
    return is_limb(self, g) ? 1 : match == IKB_MATCH_POSE ? 6 : match == IKB_MATCH_AIM ? 2 : 3;
}

static bool is_floating_ball(const model *m, const node *n) {
    return n->kind == NODE_BALL && n->parent >= 0 && m->nodes[n->parent].joint == n->joint;
}

static void add_joint(trunk *self, const model *m, int index) {
    const node *n = &m->nodes[index];
    int first = m->goal_order[n->first_goal];
    int last = m->goal_order[n->first_goal + n->goal_count - 1];
    bool serves_limb = n->goal_count == 1 && is_limb(self, first);
    if (serves_limb && index >= self->limbs[first].joints.root) {
        return;
    }
    double part = n->kind == NODE_SHIFT    ? PELVIS_TRAVEL
                  : is_floating_ball(m, n) ? PELVIS_TURN
                  : serves_limb            ? self->style.clavicles
                  : n->goal_count == 1     ? NECK
                                           : 1;
    self->joints[self->joint_count++] =
        (trunk_joint){.ease = ball_ease(m, index),
                      .node = n,
                      .first_row = self->goals[first].first_row,
                      .end_row = self->goals[last].first_row + row_count_of(self, m, last),
                      .column_scale = (real)(part * sqrt((double)n->mobility)) * n->unit};
}

/* The head and the feet steer, and the hands do not: theirs are the limbs that fork off the spine.
 * The way up is from the pelvis to the highest fork. */
static void find_pelvis(trunk *self, wave *w) {
    const model *m = &w->model;
    if (m->node_count < 2 || !is_floating_ball(m, &m->nodes[1]) || !node_moves(&m->nodes[1])) {
        return;
    }
    pose_rest(m, w->pose);
    wave_place(w, w->pose);
    wframe pelvis = w->frames[1];
    wvec up = wvec_zero();
    int steering = 0;
    for (int g = 0; g < m->goal_count; g++) {
        int fork = anatomy_fork(m, g);
        if (m->goals[g].has_rotation && m->goals[g].node == 1) {
            return;
        }
        wframe tip = tip_frame(m, w->pose, -1, g);
        self->goals[g].to_pelvis = wquat_mul(wquat_inverse(tip.rotation), pelvis.rotation);
        self->goals[g].steers = m->goals[g].has_rotation && (!is_limb(self, g) || fork <= 1);
        steering += self->goals[g].steers;
        if (self->goals[g].steers) {
            wvec line = wframe_unapply(pelvis, tip.position);
            up = wvec_madd(line, splat(is_limb(self, g) ? -1 : 1), up);
        }
    }
    self->up = wvec_unit(up);
    self->pelvis = steering > 0 ? &m->nodes[1] : NULL;
}

trunk *trunk_create(wave *w, const limb_plan *limbs, trunk_style style) {
    const model *m = &w->model;
    trunk *self = ARENA_NEW(&w->memory, trunk, 1);
    trunk_joint *joints = ARENA_NEW(&w->memory, trunk_joint, m->node_count);
    trunk_goal *goals = ARENA_NEW(&w->memory, trunk_goal, m->goal_count);
    if (!self || !joints || !goals) {
        return NULL;
    }
    *self = (trunk){.style = style, .limbs = limbs, .joints = joints, .goals = goals};
    for (int i = 0; i < m->goal_count; i++) {
        goals[m->goal_order[i]].first_row = self->row_count;
        self->row_count += row_count_of(self, m, m->goal_order[i]);
    }
    for (int i = 0; i < m->node_count; i++) {
        if (node_moves(&m->nodes[i]) && m->nodes[i].goal_count > 0) {
            add_joint(self, m, i);
        }
    }
    find_pelvis(self, w);
    self->rows = ARENA_NEW(&w->memory, aim_row, self->row_count);
    self->columns = ARENA_NEW(&w->memory, wvec, self->joint_count * self->row_count);
    self->system = ARENA_NEW(&w->memory, wide, TRIANGLE(self->row_count));
    self->wanted = ARENA_NEW(&w->memory, wide, self->row_count);
    return w->memory.failed ? NULL : self;
}

/* Each steering goal tells a rotation of the pelvis. Only the turn about `up` is believed. */
static wquat upright_pelvis(const trunk *self, const wave *w) {
    wquat now = wquat_read(w->pose + self->pelvis->value);
    wquat standing = ball_rest(&w->model, (int)(self->pelvis - w->model.nodes));
    wangle sum = {splat(0), splat(0)};
    for (int g = 0; g < w->model.goal_count; g++) {
        if (self->goals[g].steers) {
            wquat told = wquat_mul(wquat_inverse(wquat_splat(w->model.nodes->turn)),
                                   wquat_mul(target_rotation(w, g), self->goals[g].to_pelvis));
            told = wquat_mul(wquat_inverse(standing), told);
            wangle half = {wvec_dot(wquat_vector(told), self->up), told.w};
            wangle whole = wangle_sum(half, half);
            sum = (wangle){sum.sine + whole.sine, sum.cosine + whole.cosine};
        }
    }
    wangle half = wangle_halve(sum);
    wquat upright =
        wquat_unit(wquat_mul(standing, wquat_of(wvec_scale(self->up, half.sine), half.cosine)));
    /* Where the goals disagree or are upside down, they tell little. */
    wide certainty = madd(sum.sine, sum.sine, sum.cosine * sum.cosine);
    return wquat_mix(now, upright, wmin(2 * certainty, splat(1)));
}

void trunk_relax(const trunk *self, wave *w) {
    for (const trunk_joint *j = self->joints; j < self->joints + self->joint_count; j++) {
        const node *n = j->node;
        wide *value = w->pose + n->value;
        wide share = splat(self->style.relax * n->mobility);
        if (n == self->pelvis) {
            wquat_write(value, wquat_mix(wquat_read(value), upright_pelvis(self, w), share));
        } else if (n->kind == NODE_BALL && !is_floating_ball(&w->model, n)) {
            wquat_write(value, ball_limit(n, wquat_mix(wquat_read(value), j->ease, share)));
        } else if (n->kind == NODE_HINGE || n->kind == NODE_SLIDER) {
            wide ease = splat(n->has_preferred ? n->preferred[0] : 0);
            *value = scalar_limit(n, madd(ease - *value, share, *value));
        }
    }
}

LANE_INLINE void set_row(trunk *self, int row, aim_row aim, wide wanted, wide damping) {
    self->rows[row] = aim;
    self->wanted[row] = wanted;
    self->system[LOWER(row, row)] = damping;
}

/* Past the comfortable length, a limb is to span a distance that eases towards its full one. The
 * row fades in with the excess, so that the trunk never starts to help with a jerk. */
static void aim_for_limb(trunk *self, const wave *w, int g, bool is_first) {
    const limb_plan *plan = &self->limbs[g];
    real unit = 1 / w->model.reach;
    wvec root = w->frames[plan->joints.root].position;
    wvec line = wvec_sub(limb_end_target(w, plan), root);
    wide distance = wvec_length(line);
    real length = 1 / plan->inverse_length;
    real soft = (1 - self->style.comfort) * length + REAL_TINY;
    wide excess = wmax(distance - (length - soft), splat(0)) / soft;
    if (is_first) {
        self->goals[g].reach =
            (length - soft) + soft * excess / wsqrt(madd(excess, excess, splat(1)));
    }
    wide shortfall = wmax(distance - self->goals[g].reach, splat(0)) * unit;
    wide strength = wmin(excess * excess, splat(4));
    wvec force = wvec_scale(line, strength * unit / (distance + REAL_TINY));
    set_row(self, self->goals[g].first_row, (aim_row){root, force, wvec_zero()},
            shortfall * strength,
            madd(shortfall * shortfall, splat(ERROR_DAMPING), splat(REACH_DAMPING)));
}

static void aim_for_goal(trunk *self, const wave *w, int g) {
    const goal *wanted = &w->model.goals[g];
    const goal_error *error = &w->errors[g];
    wide damping = madd(error->merit, splat(ERROR_DAMPING), splat(FIRM_DAMPING));
    int row = self->goals[g].first_row;
    if (wanted->match == IKB_MATCH_AIM) {
        wvec forward = wquat_rotate(w->frames[wanted->node].rotation, wvec_splat(wanted->forward));
        wvec across = wvec_unit(wvec_perpendicular(forward));
        wide unit = wsqrt(error->position_weight);
        for (int i = 0; i < 2; i++, across = wvec_cross(forward, across)) {
            wvec force = wvec_scale(across, unit);
            set_row(self, row++, (aim_row){error->effector, force, wvec_zero()},
                    wvec_dot(force, error->position), damping);
        }
        return;
    }
    static const real axes[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    for (int i = 0; i < 3 && wanted->has_position; i++) {
        wvec force = wvec_scale(wvec_splat(axes[i]), wsqrt(error->position_weight));
        set_row(self, row++, (aim_row){error->effector, force, wvec_zero()},
                wvec_dot(force, error->position), damping);
    }
    for (int i = 0; i < 3 && wanted->has_rotation; i++) {
        wvec torque = wvec_scale(wvec_splat(axes[i]), wsqrt(splat(wanted->rotation_weight)));
        set_row(self, row++, (aim_row){error->effector, wvec_zero(), torque},
                wvec_dot(torque, error->rotation), damping);
    }
}

/* Fills in one joint's columns, and adds their products to the system. */
static void add_columns(trunk *self, const trunk_joint *j, wframe link, wvec *columns) {
    const node *n = j->node;
    wvec axis = wquat_z_axis(link.rotation);
    for (int row = j->first_row; row < j->end_row; row++) {
        const aim_row *aim = &self->rows[row];
        wvec effect =
            node_translates(n)
                ? aim->force
                : wvec_add_cross(aim->torque, wvec_sub(aim->point, link.position), aim->force);
        effect = node_freedoms(n) == 1 ? wvec_scale(axis, wvec_dot(axis, effect)) : effect;
        effect = columns[row] = wvec_scale(effect, splat(j->column_scale));
        wide *line = self->system + TRIANGLE(row);
        for (int other = j->first_row; other <= row; other++) {
            const wvec *c = &columns[other];
            line[other] =
                madd(effect.x, c->x, madd(effect.y, c->y, madd(effect.z, c->z, line[other])));
        }
    }
}

static void move_joint(const trunk *self, const trunk_joint *j, wframe link, const wvec *columns,
                       wide *value) {
    const node *n = j->node;
    wvec motion = wvec_zero();
    for (int row = j->first_row; row < j->end_row; row++) {
        motion = wvec_madd(columns[row], self->wanted[row], motion);
    }
    motion = wquat_unrotate(link.rotation, wvec_scale(motion, splat(j->column_scale)));
    if (n->kind == NODE_BALL) {
        wquat turned = wquat_mul(wquat_read(value), wquat_of(motion, splat(2)));
        wquat_write(value, ball_limit(n, wquat_unit(turned)));
    } else if (n->kind == NODE_SHIFT) {
        wvec_write(value, wvec_add(wvec_read(value), motion));
    } else {
        *value = scalar_limit(n, *value + motion.z);
    }
}

void trunk_step(trunk *self, wave *w, bool is_first) {
    const model *m = &w->model;
    if (self->joint_count == 0) {
        return;
    }
    wave_claim(w);
    memset(self->system, 0, (size_t)TRIANGLE(self->row_count) * sizeof(wide));
    for (int g = 0; g < m->goal_count; g++) {
        if (is_limb(self, g)) {
            aim_for_limb(self, w, g, is_first);
        } else {
            aim_for_goal(self, w, g);
        }
    }
    for (int i = 0; i < self->joint_count; i++) {
        const trunk_joint *j = &self->joints[i];
        add_columns(self, j, w->frames[j->node - m->nodes], self->columns + i * self->row_count);
    }
    cholesky_factor(self->system, self->row_count);
    cholesky_solve(self->system, self->wanted, self->row_count);
    for (int i = 0; i < self->joint_count; i++) {
        const trunk_joint *j = &self->joints[i];
        move_joint(self, j, w->frames[j->node - m->nodes], self->columns + i * self->row_count,
                   w->pose + j->node->value);
    }
}
