#include "bench/judge/joints.h"

#include <float.h>

/* A ball's angles are derived from a quaternion, so its limits cannot be tested to the last bit. */
#define BALL_ROUNDING 1e-9

/* Past this share of its cone, a swing is stepped outwards and around rather than along x and y,
 * which makes the cone a bound on one freedom. */
#define POLAR_SHARE M_SQRT1_2

/* rotation = swing * twist. The swing alone moves the z axis. The twist is the angle of the
 * rotation's upper left block, to which the swing contributes only a symmetric factor. */
static void split_ball(joint_state *state) {
    const matrix *m = &state->rotation;
    vector swing_axis = {-m->z.y, m->z.x, 0};
    double sine = norm(swing_axis);
    double angle = atan2(sine, m->z.z);
    state->swing = sine > 0 ? scaled(swing_axis, angle / sine) : (vector){angle, 0, 0};
    state->value = atan2(m->x.y - m->y.x, m->x.x + m->y.y);
}

static void compose_ball(joint_state *state) {
    double angle = norm(state->swing);
    vector half = scaled(state->swing, angle > 0 ? sin(angle / 2) / angle : 0);
    matrix swing = matrix_from_quaternion(half, cos(angle / 2));
    state->rotation = spun(&swing, state->value);
}

static void read_limited_ball(joint_state *state, const body *joint, const double *values) {
    matrix given = matrix_at(values);
    matrix working = product(&given, &joint->basis);
    state->rotation = product(&joint->to_socket, &working);
    split_ball(state);
    /* A range that ends at half a turn may be met from the other side. */
    double from_middle = joint->wraps ? 0 : state->value - (joint->lower + joint->upper) / 2;
    if (fabs(from_middle) > M_PI) {
        state->value -= copysign(2 * M_PI, from_middle);
    }
}

void joint_read(joint_state *state, const body *joint, const double *values) {
    switch (joint->kind) {
    case BODY_FIXED:
        break;
    case BODY_HINGE:
    case BODY_SLIDER:
        state->value = values[0];
        break;
    case BODY_FREE_BALL:
        state->rotation = matrix_at(values);
        break;
    case BODY_LIMITED_BALL:
        read_limited_ball(state, joint, values);
        break;
    case BODY_FLOATING:
        state->shift = vector_at(values);
        state->rotation = matrix_at(values + 3);
        break;
    }
}

static bool is_scalar(const body *joint) {
    return joint->kind == BODY_HINGE || joint->kind == BODY_SLIDER;
}

static bool has_limits(const body *joint) {
    return joint->leader < 0 && (is_scalar(joint) || joint->kind == BODY_LIMITED_BALL);
}

/* Solvers round their limits inward, but a range without width has no inside to round to. */
bool joint_within_limits(const joint_state *state, const body *joint) {
    if (!has_limits(joint)) {
        return true;
    }
    double slack = is_scalar(joint) ? 0 : BALL_ROUNDING;
    if (joint->lower == joint->upper) {
        slack = SINGLE_ROUNDING * greater(joint->unit, fabs(joint->lower));
    }
    bool in_range = state->value >= joint->lower - slack && state->value <= joint->upper + slack;
    if (is_scalar(joint)) {
        return in_range;
    }
    double cone = joint->cone == 0 ? SINGLE_ROUNDING : joint->cone + BALL_ROUNDING;
    return (in_range || joint->wraps) && norm(state->swing) <= cone;
}

bool joint_is_measurable(const joint_state *state, const body *joint, const model *of) {
    bool is_angle = joint->kind == BODY_HINGE && joint->leader >= 0;
    if (!is_angle && joint->kind != BODY_SLIDER && joint->kind != BODY_FLOATING) {
        return true;
    }
    double size = (fabs(state->value) + largest_part(state->shift)) / (is_angle ? 1 : of->reach);
    return size * DBL_EPSILON <= greater(of->finest_tolerance / 100, 1e-10);
}

bool joint_near_limit(const joint_state *state, const body *joint, double margin) {
    double room = lesser(state->value - joint->lower, joint->upper - state->value) / joint->unit;
    bool near_cone = !is_scalar(joint) && joint->cone - norm(state->swing) <= margin;
    return has_limits(joint) && (near_cone || (!joint->wraps && room <= margin));
}

/* The remainder by a rounded 2 pi would drift by a radian in 1e16 turns. */
static double unwound(double angle) {
    return fabs(angle) > M_PI ? atan2(sin(angle), cos(angle)) : angle;
}

void joint_unwind(joint_state *state, const body *joint) {
    if (joint->kind == BODY_HINGE && joint->wraps && joint->leader < 0) {
        state->value = unwound(state->value);
    }
}

bool joint_unmoved(const joint_state *a, const joint_state *b, const body *joint, double reach) {
    if (is_scalar(joint)) {
        double change =
            joint->wraps ? unwound(unwound(a->value) - unwound(b->value)) : a->value - b->value;
        return fabs(change) <= SINGLE_ROUNDING * greater(joint->unit, fabs(a->value));
    }
    return norm(minus(a->rotation.x, b->rotation.x)) <= SINGLE_ROUNDING &&
           norm(minus(a->rotation.y, b->rotation.y)) <= SINGLE_ROUNDING &&
           norm(minus(a->shift, b->shift)) <= SINGLE_ROUNDING * greater(reach, norm(a->shift));
}

void joint_place(placement *out, const placement *parent, const joint_state *state,
                 const body *joint) {
    out->socket = product(&parent->frame, &joint->socket);
    out->position = plus(parent->position, apply(&parent->frame, joint->origin));
    switch (joint->kind) {
    case BODY_FIXED:
        out->frame = out->socket;
        break;
    case BODY_HINGE:
        out->frame = spun(&out->socket, state->value);
        break;
    case BODY_SLIDER:
        out->frame = out->socket;
        out->position = plus(out->position, scaled(out->socket.z, state->value));
        break;
    case BODY_FREE_BALL:
    case BODY_LIMITED_BALL:
    case BODY_FLOATING:
        out->frame = product(&out->socket, &state->rotation);
        out->position = plus(out->position, apply(&out->socket, state->shift));
        break;
    }
}

static freedom_state turning(vector axis, vector lever) {
    return (freedom_state){screw_of(axis, cross(lever, axis)), -HUGE_VAL, HUGE_VAL};
}

static freedom_state sliding(vector axis) {
    return (freedom_state){screw_of((vector){0, 0, 0}, axis), -HUGE_VAL, HUGE_VAL};
}

static freedom_state in_range(freedom_state free, const joint_state *state, const body *joint) {
    if (!joint->wraps && joint->leader < 0) {
        free.below = lesser((joint->lower - state->value) / joint->unit, 0);
        free.above = greater((joint->upper - state->value) / joint->unit, 0);
    }
    return free;
}

/* A swing by `angle` about `outward` carries z to z'. Lengthening it turns the link about
 * `outward`, and moving it round by a unit of arc turns the link by (z - z') / angle. Neither
 * changes the twist. */
static void swing_freedoms(freedom_state *out, const joint_state *state, const body *joint,
                           const placement *placed, vector lever) {
    double angle = norm(state->swing);
    vector first = placed->socket.x;
    vector second = placed->socket.y;
    if (angle > 1e-7) {
        vector heading = scaled(state->swing, 1 / angle);
        vector outward = apply(&placed->socket, heading);
        vector around = scaled(minus(placed->socket.z, placed->frame.z), 1 / angle);
        vector mix = angle > POLAR_SHARE * joint->cone ? (vector){1, 0, 0} : heading;
        first = minus(scaled(outward, mix.x), scaled(around, mix.y));
        second = plus(scaled(outward, mix.y), scaled(around, mix.x));
    }
    out[0] = turning(first, lever);
    out[1] = turning(second, lever);
    if (joint->cone <= BALL_ROUNDING) {
        out[0].below = out[0].above = out[1].below = out[1].above = 0;
    } else if (angle > POLAR_SHARE * joint->cone) {
        out[0].above = greater(joint->cone - angle, 0);
    }
}

static void free_rotation_freedoms(freedom_state *out, const placement *placed, vector lever) {
    out[0] = turning(placed->frame.x, lever);
    out[1] = turning(placed->frame.y, lever);
    out[2] = turning(placed->frame.z, lever);
}

void joint_freedoms(freedom_state *out, const joint_state *state, const body *joint,
                    const placement *placed, vector lever) {
    switch (joint->kind) {
    case BODY_FIXED:
        break;
    case BODY_HINGE:
        out[0] = in_range(turning(placed->frame.z, lever), state, joint);
        break;
    case BODY_SLIDER:
        out[0] = in_range(sliding(placed->frame.z), state, joint);
        break;
    case BODY_FREE_BALL:
        free_rotation_freedoms(out, placed, lever);
        break;
    case BODY_LIMITED_BALL:
        swing_freedoms(out, state, joint, placed, lever);
        out[2] = in_range(turning(placed->frame.z, lever), state, joint);
        break;
    case BODY_FLOATING:
        out[0] = sliding(placed->socket.x);
        out[1] = sliding(placed->socket.y);
        out[2] = sliding(placed->socket.z);
        free_rotation_freedoms(out + 3, placed, lever);
        break;
    }
}

static void step_value(joint_state *state, const body *joint, double step, limit_rule rule) {
    double value = state->value + step * joint->unit;
    bool passes = joint->wraps || rule == PASS_LIMITS;
    state->value = passes ? value : clamped(value, joint->lower, joint->upper);
}

static void step_swing(joint_state *state, const body *joint, const double *steps,
                       limit_rule rule) {
    double angle = norm(state->swing);
    vector swing = plus(state->swing, (vector){steps[0], steps[1], 0});
    double wanted = norm(swing);
    if (angle > POLAR_SHARE * joint->cone) {
        vector around = {-state->swing.y, state->swing.x, 0};
        swing = plus(state->swing, scaled(around, steps[1] / angle));
        wanted = angle + steps[0];
    }
    double length = norm(swing);
    double allowed = rule == PASS_LIMITS ? wanted : clamped(wanted, -joint->cone, joint->cone);
    state->swing = length > 0 ? scaled(swing, allowed / length) : swing;
}

static void step_rotation(joint_state *state, const double *steps) {
    matrix turn = matrix_from_quaternion(vector_at(steps), 2); /* by just under |steps| */
    state->rotation = product(&state->rotation, &turn);
}

void joint_step(joint_state *state, const body *joint, const double *steps, double reach,
                limit_rule rule) {
    switch (joint->kind) {
    case BODY_FIXED:
        break;
    case BODY_HINGE:
    case BODY_SLIDER:
        step_value(state, joint, steps[0], rule);
        break;
    case BODY_FREE_BALL:
        step_rotation(state, steps);
        break;
    case BODY_LIMITED_BALL:
        step_swing(state, joint, steps, rule);
        step_value(state, joint, steps[2], rule);
        compose_ball(state);
        break;
    case BODY_FLOATING:
        state->shift = plus(state->shift, scaled(vector_at(steps), reach));
        step_rotation(state, steps + 3);
        break;
    }
}
