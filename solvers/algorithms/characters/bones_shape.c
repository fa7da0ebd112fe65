/* Measures a limb, and works out once what does not change from problem to problem. */
#include "solvers/algorithms/characters/bones.h"

/* In the middle's link frame. */
static wvec lower_bone(const model *m, const wide *pose, const limb_plan *plan) {
    limb joints = plan->joints;
    return joints.end >= 0 ? socket_frame(m, pose, joints.middle, joints.end).position
                           : tip_frame(m, pose, joints.middle, plan->goal).position;
}

/* A ball bends in the plane that its bones span now; if they are in line, in that of its home. */
static wvec ball_axis(const model *m, const limb_plan *plan, wframe socket, wvec bone, wvec lower,
                      wvec hint) {
    wvec upper = direction_of(socket.position, plan->home);
    wvec normal = wvec_cross(upper, wvec_unit(lower));
    const wide least = splat(plan->least_bend / 4);
    mask straight = less(wvec_dot(normal, normal), least);
    if (any(straight)) {
        wquat eased = ball_home(m, plan->joints.middle);
        wvec usual =
            wvec_cross(upper, wvec_unit(wquat_rotate(wquat_mul(socket.rotation, eased), bone)));
        hint = wvec_across(wvec_unit(hint), upper);
        hint = wvec_pick(less(splat(REAL(1e-6)), wvec_dot(hint, hint)), hint,
                         wvec_perpendicular(upper));
        usual = wvec_pick(less(splat(REAL(1e-4)), wvec_dot(usual, usual)), usual, hint);
        normal = wvec_pick(straight, usual, normal);
    }
    return wvec_unit(wvec_across(normal, upper));
}

limb_shape limb_measure(const model *m, const wide *pose, const limb_plan *plan, wvec hint) {
    const node *middle = &m->nodes[plan->joints.middle];
    wframe socket = socket_frame(m, pose, plan->joints.root, plan->joints.middle);
    wvec bone = lower_bone(m, pose, plan);
    limb_shape shape = {.elbow = socket.position};
    wvec lower;
    if (middle->kind == NODE_HINGE) {
        lower = wquat_rotate(socket.rotation, bone);
        shape.axis = wquat_z_axis(socket.rotation);
    } else {
        lower = wquat_rotate(socket.rotation, wquat_rotate(wquat_read(pose + middle->value), bone));
        shape.axis = ball_axis(m, plan, socket, bone, lower, hint);
    }
    wvec radius = wvec_across(lower, shape.axis);
    wvec outward = wvec_across(shape.elbow, shape.axis);
    wide radius_length = wvec_length(radius);
    wide outward_length = wvec_length(outward);
    shape.rigid = less_equal(wmin(radius_length, outward_length) * plan->inverse_length,
                             splat(8 * REAL_EPSILON));
    shape.centre = wvec_add(shape.elbow, wvec_sub(lower, radius));
    shape.along =
        wvec_pick(shape.rigid, radius, wvec_scale(outward, radius_length / outward_length));
    shape.aside = wvec_cross(shape.axis, shape.along);
    shape.straight = watan2(-wvec_dot(radius, shape.aside), wvec_dot(radius, shape.along));
    if (middle->kind == NODE_HINGE && middle->limited) {
        shape.straight = angle_near(shape.straight, splat((middle->lower + middle->upper) / 2));
    }
    wvec folded = wvec_sub(shape.centre, shape.along);
    shape.shortest_squared = wvec_dot(folded, folded);
    shape.scale = pick(shape.rigid, splat(0), 1 / (4 * radius_length * outward_length));
    return shape;
}

static real only_side(const limb_plan *plan, const node *middle) {
    const real slack = 8 * REAL_EPSILON;
    if (!plan->has_constant_shape || !middle->limited) {
        return 0;
    }
    real least = middle->lower - lane_get(&plan->shape.straight, 0);
    real most = middle->upper - lane_get(&plan->shape.straight, 0);
    if (least >= -slack && most <= REAL_PI + slack) {
        return 1;
    }
    return most <= slack && least >= -REAL_PI - slack ? -1 : 0;
}

/* Looks at the nodes along the two bones. */
static void survey_bones(limb_plan *plan, const model *m) {
    limb joints = plan->joints;
    int last = joints.end >= 0 ? m->nodes[joints.end].parent : m->goals[plan->goal].node;
    plan->has_constant_shape = m->nodes[joints.middle].kind == NODE_HINGE;
    for (int i = last; i != joints.root; i = m->nodes[i].parent) {
        const node *n = &m->nodes[i];
        plan->has_constant_shape &= i == joints.middle;
        if (node_moves(n) && n->kind == NODE_SLIDER && isfinite(n->upper)) {
            plan->stretch += n->upper - (real)fmin(fmax(0, n->lower), n->upper);
        }
    }
}

void limb_prepare(limb_plan *plan, wave *self, int g, limb joints) {
    const model *m = &self->model;
    const node *middle = &m->nodes[joints.middle];
    *plan = (limb_plan){.home_turn = ball_home(m, joints.root),
                        .swivel = wsincos(splat(m->goals[g].has_pole ? m->goals[g].pole_angle : 0)),
                        .joints = joints,
                        .goal = g,
                        .least_bend = REAL_EPSILON,
                        .end_steers = true};
    plan->end_ease = joints.end >= 0 ? ball_ease(m, joints.end) : wquat_identity();
    survey_bones(plan, m);
    pose_rest(m, self->pose);
    wframe elbow = socket_frame(m, self->pose, joints.root, joints.middle);
    wvec lower = lower_bone(m, self->pose, plan);
    if (middle->kind == NODE_BALL) {
        lower = wquat_rotate(ball_rest(m, joints.middle), lower);
    }
    wide length = wvec_length(elbow.position) + wvec_length(lower);
    plan->inverse_length = 1 / (lane_get(&length, 0) > 0 ? lane_get(&length, 0) : m->reach);
    const wvec z_axis = {splat(0), splat(0), splat(1)};
    plan->home = wquat_rotate(plan->home_turn, direction_of(wframe_apply(elbow, lower), z_axis));
    if (middle->kind == NODE_BALL) {
        /* This much bend shortens the limb by an eighth of the tolerance at most. */
        double allowed = fmin(m->position_tolerance * plan->inverse_length / 4, 4e-6);
        plan->least_bend = (real)fmax(allowed, REAL_EPSILON);
    }
    plan->shape = limb_measure(m, self->pose, plan, wvec_zero());
    plan->side = only_side(plan, middle);
    wide tilt = wabs(plan->shape.axis.x) + wabs(plan->shape.axis.y);
    plan->is_planar = m->nodes[joints.root].kind == NODE_HINGE && plan->has_constant_shape &&
                      lane_get(&tilt, 0) < 16 * REAL_EPSILON;
}
