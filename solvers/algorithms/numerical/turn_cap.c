#include "solvers/algorithms/numerical/turn_cap.h"

void turn_cap_apply(turn_cap *self, search *base, void (*capped_step)(search *base),
                    const ikb_options *given) {
    self->most = (real)ikb_option_value(given, "max-step");
    if (self->most > 0) {
        self->uncapped_step = base->step;
        self->before = ARENA_NEW(&base->wave.memory, wide, base->wave.model.pose_size);
        base->step = capped_step;
    }
}

static void cap_ball(wide *value, const wide *before, const node *ball, real most) {
    wquat from = wquat_read(before);
    wquat turn = wquat_mul(wquat_inverse(from), wquat_read(value));
    wide sine = wvec_length(wquat_vector(turn));
    mask too_far = less(splat(most / 2), watan2(sine, wabs(turn.w)));
    wvec axis = wvec_scale(wquat_vector(turn), times_sign(1 / sine, turn.w));
    wquat capped = ball_limit(ball, wquat_unit(wquat_mul(from, wquat_about(axis, splat(most)))));
    wquat_write(value, wquat_pick(too_far, capped, wquat_read(value)));
}

/* A limited hinge cannot have gone the short way round. */
static void cap_hinge(wide *value, wide before, const node *hinge, real most) {
    wide turn = hinge->limited ? *value - before : wrap_angle(*value - before);
    *value = pick(less(splat(most), wabs(turn)), before + times_sign(splat(most), turn), *value);
}

void turn_cap_step(const turn_cap *self, search *base) {
    const model *m = &base->wave.model;
    wide *pose = base->wave.pose;
    rows_copy(self->before, pose, m->pose_size);
    self->uncapped_step(base);
    for (const node *n = m->nodes; n < m->nodes + m->node_count; n++) {
        if (n->column >= 0 && n->kind == NODE_BALL) {
            cap_ball(pose + n->value, self->before + n->value, n, self->most);
        } else if (n->column >= 0 && n->kind == NODE_HINGE) {
            cap_hinge(pose + n->value, self->before[n->value], n, self->most);
        }
    }
}
