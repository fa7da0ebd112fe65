#include "solvers/algorithms/arms/circles.h"

enum { BISECTIONS = BY_PRECISION(26, 55) };

/* With a gain of zero one equation is a line for p alone, and the other then a line for q. */
static mask solve_in_turn(coupled_points *out, const coupling *system, real negligible) {
    bool gives_x = system->gains[0] != 0;
    wline first = system->sides[gives_x];
    real gain = system->gains[!gives_x];
    crossings found = line_meets_circle(first, system->p_radius);
    mask open = less(wpoint_dot(first.normal, first.normal), splat(negligible * negligible));
    if (any(open)) {
        wangle kept = wsincos(system->open_angle);
        for (wpoint *p = found.at; p < found.at + 2; p++) {
            *p = (wpoint){pick(open, kept.cosine * system->p_radius, p->x),
                          pick(open, kept.sine * system->p_radius, p->y)};
        }
    }
    for (int i = 0; i < 2; i++) {
        wpoint p = found.at[i];
        wide known = wline_at(system->sides[!gives_x], p) * (1 / gain);
        wide miss = splat(0);
        wide other = other_side(&miss, system->q_radius, known);
        miss = madd(miss, wabs(splat(gain)), found.miss);
        *out++ =
            (coupled_points){p, gives_x ? (wpoint){known, other} : (wpoint){other, known}, miss};
        *out++ =
            (coupled_points){p, gives_x ? (wpoint){known, -other} : (wpoint){-other, known}, miss};
    }
    return open;
}

/* Along its own axes, and on the unit circle, a conic is gap x^2 + 2 b.x x + 2 b.y y + c. Taking
 * away low (x^2 + y^2 - 1), with high = gap - low, leaves
 *
 *     (sqrt(high) x + u)^2 - (sqrt(low) y - v)^2 + (c + low - u^2 + v^2),
 *
 * where u = b.x / sqrt(high) and v = b.y / sqrt(low). The last bracket falls from infinity to minus
 * infinity as `low` crosses the gap. Where it is zero the rest factors into two lines. */
static void split_conic(wline *lines, wide gap, wpoint b, wide c) {
    wide low = gap * REAL(0.5);
    wide high = low;
    wide stride = low;
    for (int i = 0; i < BISECTIONS; i++) {
        stride *= REAL(0.5);
        wide bracket = madd(madd(c + low, low, b.y * b.y), high, -b.x * b.x * low);
        wide move = times_sign(stride, bracket);
        low += move;
        high -= move;
    }
    wide level = c + low;
    wpoint slope = {times_sign(wsqrt(high), b.x), times_sign(wsqrt(low), b.y)};
    wide u = b.x / slope.x;
    wide v = b.y / slope.y;
    /* Bisection cannot resolve a root at an end of the gap. There the bracket gives the quotient,
     * and the quotient its divisor. */
    wide u_squared = madd(v, v, level);
    wide v_squared = madd(u, u, -level);
    mask at_top = less(high, low) & less(high * v * v, u_squared * gap) & less(high, u_squared);
    mask at_bottom = less(low, high) & less(low * u * u, v_squared * gap) & less(low, v_squared);
    u = pick(at_top, wsqrt(wabs(u_squared)), u);
    v = pick(at_bottom, wsqrt(wabs(v_squared)), v);
    slope = (wpoint){pick(at_top, b.x / u, slope.x), pick(at_bottom, b.y / v, slope.y)};
    lines[0] = (wline){{slope.x, -slope.y}, u + v};
    lines[1] = (wline){slope, level / (u + v + REAL_TINY)};
}

/* Otherwise q is a linear function of p, and keeping it on its circle is a quartic. */
static void solve_together(coupled_points *out, const coupling *system) {
    wline q[2]; /* of p / p_radius */
    for (int i = 0; i < 2; i++) {
        wline side = system->sides[i];
        wide scale = system->p_radius / system->gains[i];
        q[i] = (wline){{side.normal.x * scale, side.normal.y * scale},
                       side.constant / system->gains[i]};
    }
    wpoint by_x = {q[0].normal.x, q[1].normal.x};
    wpoint by_y = {q[0].normal.y, q[1].normal.y};
    wpoint centre = {q[0].constant, q[1].constant};
    wide trace = wpoint_dot(by_x, by_x) + wpoint_dot(by_y, by_y);
    wpoint stretch = {wpoint_dot(by_x, by_x) - wpoint_dot(by_y, by_y), 2 * wpoint_dot(by_x, by_y)};
    wide gap = wsqrt(wpoint_dot(stretch, stretch));
    wangle axes = half_sincos(watan2(stretch.y, stretch.x));
    wline lines[2];
    split_conic(lines, madd(trace + 1, splat(REAL_EPSILON), gap),
                wpoint_unturn((wpoint){wpoint_dot(by_x, centre), wpoint_dot(by_y, centre)}, axes),
                (trace - gap) * REAL(0.5) + wpoint_dot(centre, centre) -
                    system->q_radius * system->q_radius);
    for (int i = 0; i < 4; i += 2) {
        crossings found = line_meets_circle(lines[i / 2], splat(1));
        for (int k = 0; k < 2; k++) {
            wpoint unit = wpoint_turn(found.at[k], axes);
            wpoint at = {wline_at(q[0], unit), wline_at(q[1], unit)};
            /* The miss is along the weaker gain, where it costs the arm least. */
            wide miss = wabs(wsqrt(wpoint_dot(at, at)) - system->q_radius) *
                        wmin(wabs(splat(system->gains[0])), wabs(splat(system->gains[1])));
            out[i + k] =
                (coupled_points){{unit.x * system->p_radius, unit.y * system->p_radius}, at, miss};
        }
    }
}

mask coupling_solve(coupled_points *out, const coupling *system, real negligible) {
    if (system->gains[0] == 0 || system->gains[1] == 0) {
        return solve_in_turn(out, system, negligible);
    }
    solve_together(out, system);
    return mask_of(0);
}
