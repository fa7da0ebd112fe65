/* The plane geometry under every closed form. A hinge takes a point round a circle, and what the
 * rest of the arm asks of that point is linear, so each unknown is where a line meets a circle.
 * Where they do not meet, the nearest point stands in, with the amount by which it missed. */
#ifndef IKBENCH_ARMS_CIRCLES_H
#define IKBENCH_ARMS_CIRCLES_H

#include "solvers/lanes/space.h"

typedef struct wpoint {
    wide x, y;
} wpoint;

/* The function normal . point + constant, or the line on which that is zero. */
typedef struct wline {
    wpoint normal;
    wide constant;
} wline;

typedef struct crossings {
    wpoint at[2];
    wide miss;
} crossings;

LANE_INLINE wpoint wpoint_of(wvec v) {
    return (wpoint){v.x, v.y};
}
LANE_INLINE wide wpoint_dot(wpoint a, wpoint b) {
    return madd(a.x, b.x, a.y * b.y);
}

LANE_INLINE wpoint wpoint_turn(wpoint p, wangle by) {
    return (wpoint){nmadd(p.y, by.sine, p.x * by.cosine), madd(p.x, by.sine, p.y * by.cosine)};
}

LANE_INLINE wpoint wpoint_unturn(wpoint p, wangle by) {
    return (wpoint){madd(p.y, by.sine, p.x * by.cosine), nmadd(p.x, by.sine, p.y * by.cosine)};
}

LANE_INLINE wide wline_at(wline line, wpoint p) {
    return madd(line.normal.x, p.x, madd(line.normal.y, p.y, line.constant));
}

/* The other side of a right triangle; zero, with the excess added to `miss`, if there is none. */
LANE_INLINE wide other_side(wide *miss, wide hypotenuse, wide side) {
    wide spare = hypotenuse - wabs(side);
    *miss += wmax(splat(0), -spare);
    return wsqrt(wmax(splat(0), spare) * (hypotenuse + wabs(side)));
}

/* Of a circle about the origin. A line without a normal gives the origin. */
LANE_INLINE crossings line_meets_circle(wline line, wide radius) {
    crossings out = {.miss = splat(0)};
    wpoint n = line.normal;
    wide squared = wpoint_dot(n, n) + REAL_TINY;
    wide span = wsqrt(squared) * radius;
    wide scale = 1 / squared;
    wide along = other_side(&out.miss, span, line.constant) * scale;
    wide foot = wclamp(-line.constant, -span, span) * scale;
    out.at[0] = (wpoint){nmadd(along, n.y, foot * n.x), madd(along, n.x, foot * n.y)};
    out.at[1] = (wpoint){madd(along, n.y, foot * n.x), nmadd(along, n.x, foot * n.y)};
    return out;
}

/* Points p and q on two circles about the origin, such that
 *
 *     gains[0] q.x = sides[0](p)   and   gains[1] q.y = sides[1](p). */
typedef struct coupling {
    wline sides[2];
    real gains[2];
    wide p_radius, q_radius;
    wide open_angle; /* of p, where an equation for p alone has no normal and so any p will do */
} coupling;

typedef struct coupled_points {
    wpoint p, q;
    wide miss;
} coupled_points;

/* Writes all four solutions, and gives the lanes that took `open_angle` because that normal was
 * shorter than `negligible`. */
mask coupling_solve(coupled_points *out, const coupling *system, real negligible)
    PER_VARIANT(coupling_solve);

#endif
