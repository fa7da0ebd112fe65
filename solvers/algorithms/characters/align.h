/* Turns a line and a plane through it onto another: the last stage of every closed form here. */
#ifndef IKBENCH_CHARACTERS_ALIGN_H
#define IKBENCH_CHARACTERS_ALIGN_H

#include "solvers/lanes/angles.h"
#include "solvers/lanes/space.h"

/* A line from a joint, and one side of it. */
typedef struct half_plane {
    wvec line;   /* of unit length */
    wvec normal; /* at right angles to the line, and roughly of unit length */
} half_plane;

/* The unit vector along `v`, or `otherwise` where `v` has no direction. */
LANE_INLINE wvec direction_of(wvec v, wvec otherwise) {
    wide squared = wvec_dot(v, v);
    return wvec_pick(less(splat(REAL_TINY), squared), wvec_scale(v, 1 / wsqrt(squared)), otherwise);
}

/* The shortest arc from one unit vector to another is the quaternion (from x sum, level). */
typedef struct arc {
    wvec sum;   /* from + to */
    wide level; /* 1 + from . to */
} arc;

LANE_INLINE arc arc_between(wvec from, wvec to) {
    const real least = 16 * REAL_EPSILON;
    wvec sum = wvec_add(from, to);
    wide level = wvec_dot(sum, sum) * REAL(0.5);
    mask opposite = less(level, splat(least * least));
    if (any(opposite)) {
        sum = wvec_pick(opposite, wvec_scale(wvec_perpendicular(from), splat(least)), sum);
        level = wvec_dot(sum, sum) * REAL(0.5);
    }
    /* Near opposite, rounding in the two lengths would swamp the sum's part along them. */
    return (arc){wvec_madd(from, level - wvec_dot(sum, from), sum), level};
}

/* On vectors at right angles to its start, the arc is a reflection in the sum. */
LANE_INLINE wvec arc_carry(arc path, wvec normal) {
    return wvec_madd(path.sum, wvec_dot(normal, path.sum) * (-1 / path.level), normal);
}

/* The rotation that takes `from` onto `to`, and then turns by `extra` about the line. It is the
 * arc, then a twist (line * s, c); since line * arc = sum, their product is c * arc + s * sum. */
LANE_INLINE wquat align(half_plane from, half_plane to, wangle extra) {
    arc path = arc_between(from.line, to.line);
    wvec carried = arc_carry(path, from.normal);
    wangle twist = {wvec_dot(carried, wvec_cross(to.normal, to.line)),
                    wvec_dot(carried, to.normal)};
    wangle half = wangle_halve(wangle_sum(twist, extra));
    wvec swing = wvec_scale(wvec_cross(from.line, path.sum), half.cosine);
    return wquat_unit(wquat_of(wvec_madd(path.sum, half.sine, swing), path.level * half.cosine));
}

/* The normal at `line` that has the same twist as `start`, where twist is counted from the shortest
 * arc out of `home`. Going straight from `start` to `line` would gain twist round every loop. */
LANE_INLINE wvec same_twist(half_plane start, wvec home, wvec line) {
    wvec at_home = arc_carry(arc_between(start.line, home), start.normal);
    return arc_carry(arc_between(home, line), at_home);
}

LANE_INLINE half_plane half_plane_rotate(wquat rotation, half_plane plane) {
    return (half_plane){wquat_rotate(rotation, plane.line), wquat_rotate(rotation, plane.normal)};
}

/* The side of a line on which a pole lies. */
typedef struct pole_side {
    wvec normal;  /* pole x line */
    mask defined; /* not where the pole is on the line, or is not finite */
} pole_side;

/* `pole` is measured from the joint, in reaches. */
LANE_INLINE pole_side side_of_pole(wvec pole, wvec line) {
    wvec normal = wvec_cross(pole, line);
    wide least = madd(wvec_dot(pole, pole), splat(REAL(1e-8)), splat(REAL(1e-10)));
    return (pole_side){normal, less(least, wvec_dot(normal, normal))};
}

/* The turn about the z axis that brings `from` closest to `to`. */
LANE_INLINE wide turn_about_z(wvec from, wvec to) {
    return watan2(nmadd(from.y, to.x, from.x * to.y), madd(from.x, to.x, from.y * to.y));
}

#endif
