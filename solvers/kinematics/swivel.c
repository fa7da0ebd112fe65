#include "solvers/kinematics/swivel.h"

#include "solvers/lanes/angles.h"

LANE_INLINE wquat about_centre(const ball_limits *limits, wquat rotation) {
    return wquat_mul(wquat_mul(wquat_splat(limits->before), rotation), wquat_splat(limits->after));
}

/* Adds weight * (cos(psi/2) first + sin(psi/2) second)^2 to a bound. */
LANE_INLINE void add_square(swivel_bound *bound, real weight, wide first, wide second) {
    bound->level = madd(madd(first, first, second * second), splat(weight / 2), bound->level);
    bound->cosine = madd(nmadd(second, second, first * first), splat(weight / 2), bound->cosine);
    bound->sine = madd(first * second, splat(weight), bound->sine);
}

void swivel_restrict(swivel_range *range, const node *ball, wquat rotation, wvec line) {
    const real free_below = REAL(1e-7); /* the cosine of half a limit of half a turn */
    const ball_limits *limits = &ball->ball;
    if (!ball->limited) {
        return;
    }
    wquat q0 = about_centre(limits, rotation);
    wquat q1 = about_centre(limits, wquat_mul(wquat_of(line, splat(0)), rotation));
    /* Each form is scaled so that, near its limit, it counts radians. */
    if (limits->swing_cosine > free_below) {
        real scale = 1 / (limits->swing_sine * limits->swing_cosine + REAL(0.01));
        swivel_bound cone = {splat(scale * limits->swing_sine * limits->swing_sine)};
        add_square(&cone, -scale, q0.x, q1.x);
        add_square(&cone, -scale, q0.y, q1.y);
        range->bounds[range->count++] = cone;
    }
    if (limits->twist_cosine > free_below) {
        real scale = 1 / (limits->twist_sine * limits->twist_cosine + REAL(0.01));
        swivel_bound twist = {splat(0)};
        add_square(&twist, scale * limits->twist_sine * limits->twist_sine, q0.w, q1.w);
        add_square(&twist, -scale * limits->twist_cosine * limits->twist_cosine, q0.z, q1.z);
        range->bounds[range->count++] = twist;
    }
}

/* How far an angle is outside the bounds, beyond rounding. */
LANE_INLINE wide excess_at(const swivel_range *range, wangle angle) {
    wide excess = splat(0);
    for (const swivel_bound *b = range->bounds; b < range->bounds + range->count; b++) {
        wide room = madd(b->cosine, angle.cosine, madd(b->sine, angle.sine, b->level));
        excess -= wmin(room + 16 * REAL_EPSILON, splat(0));
    }
    return excess;
}

wangle swivel_nearest(const swivel_range *range) {
    const real excess_cost = REAL(1e6); /* against 1 - cos(psi) */
    const wangle none = wangle_zero();
    wangle best = none;
    wide least_cost = excess_at(range, none) * excess_cost;
    mask outside = less(splat(0), least_cost);
    if (!any(outside)) {
        return none;
    }
    for (const swivel_bound *b = range->bounds; b < range->bounds + range->count; b++) {
        wide scale = 1 / wsqrt(madd(b->cosine, b->cosine, b->sine * b->sine));
        wangle middle = {b->sine * scale, b->cosine * scale};
        wide cosine = wclamp(-b->level * scale, splat(-1), splat(1));
        wide sine = wsqrt((1 - cosine) * (1 + cosine));
        for (int end = 0; end < 2; end++) {
            wangle angle = wangle_sum(middle, (wangle){end ? sine : -sine, cosine});
            wide cost = madd(excess_at(range, angle), splat(excess_cost), 1 - angle.cosine);
            mask better = less(cost, least_cost);
            best = wangle_pick(better, angle, best);
            least_cost = pick(better, cost, least_cost);
        }
    }
    wangle half = wangle_halve(best);
    wide scale = 1 / wsqrt(madd(half.sine, half.sine, half.cosine * half.cosine));
    return wangle_pick(outside, (wangle){half.sine * scale, half.cosine * scale}, none);
}
