/* Vectors, rotations and rigid frames across lanes. */
#ifndef IKBENCH_LANES_SPACE_H
#define IKBENCH_LANES_SPACE_H

#include "solvers/lanes/trig.h"

typedef struct wvec {
    wide x, y, z;
} wvec;

typedef struct wquat {
    wide x, y, z, w;
} wquat;

typedef struct wframe {
    wvec position;
    wquat rotation;
} wframe;

LANE_INLINE wvec wvec_zero(void) {
    return (wvec){splat(0), splat(0), splat(0)};
}
LANE_INLINE wvec wvec_splat(const real *v) {
    return (wvec){splat(v[0]), splat(v[1]), splat(v[2])};
}
LANE_INLINE wvec wvec_read(const wide *rows) {
    return (wvec){rows[0], rows[1], rows[2]};
}

LANE_INLINE void wvec_write(wide *rows, wvec v) {
    rows[0] = v.x;
    rows[1] = v.y;
    rows[2] = v.z;
}

LANE_INLINE wvec wvec_add(wvec a, wvec b) {
    return (wvec){a.x + b.x, a.y + b.y, a.z + b.z};
}
LANE_INLINE wvec wvec_sub(wvec a, wvec b) {
    return (wvec){a.x - b.x, a.y - b.y, a.z - b.z};
}
LANE_INLINE wvec wvec_scale(wvec v, wide k) {
    return (wvec){v.x * k, v.y * k, v.z * k};
}

/* base + v * k */
LANE_INLINE wvec wvec_madd(wvec v, wide k, wvec base) {
    return (wvec){madd(v.x, k, base.x), madd(v.y, k, base.y), madd(v.z, k, base.z)};
}

LANE_INLINE wvec wvec_pick(mask m, wvec yes, wvec no) {
    return (wvec){pick(m, yes.x, no.x), pick(m, yes.y, no.y), pick(m, yes.z, no.z)};
}

LANE_INLINE wide wvec_dot(wvec a, wvec b) {
    return madd(a.x, b.x, madd(a.y, b.y, a.z * b.z));
}
LANE_INLINE wide wvec_length(wvec v) {
    return wsqrt(wvec_dot(v, v));
}

/* The zero vector stays zero. */
LANE_INLINE wvec wvec_unit(wvec v) {
    return wvec_scale(v, inverse_root(wvec_dot(v, v)));
}

LANE_INLINE wvec wvec_cross(wvec a, wvec b) {
    return (wvec){nmadd(a.z, b.y, a.y * b.z), nmadd(a.x, b.z, a.z * b.x),
                  nmadd(a.y, b.x, a.x * b.y)};
}

/* base + a x b */
LANE_INLINE wvec wvec_add_cross(wvec base, wvec a, wvec b) {
    return (wvec){nmadd(a.z, b.y, madd(a.y, b.z, base.x)), nmadd(a.x, b.z, madd(a.z, b.x, base.y)),
                  nmadd(a.y, b.x, madd(a.x, b.y, base.z))};
}

/* The part of `v` at right angles to a unit axis. */
LANE_INLINE wvec wvec_across(wvec v, wvec axis) {
    return wvec_madd(axis, -wvec_dot(v, axis), v);
}

/* Some vector at right angles to `v`, and at least half as long. */
LANE_INLINE wvec wvec_perpendicular(wvec v) {
    return wvec_pick(less(wabs(v.z), wabs(v.x)), (wvec){-v.y, v.x, splat(0)},
                     (wvec){splat(0), -v.z, v.y});
}

LANE_INLINE wquat wquat_identity(void) {
    return (wquat){splat(0), splat(0), splat(0), splat(1)};
}
LANE_INLINE wquat wquat_splat(const real *q) {
    return (wquat){splat(q[0]), splat(q[1]), splat(q[2]), splat(q[3])};
}
LANE_INLINE wquat wquat_read(const wide *rows) {
    return (wquat){rows[0], rows[1], rows[2], rows[3]};
}
LANE_INLINE wquat wquat_of(wvec v, wide w) {
    return (wquat){v.x, v.y, v.z, w};
}
LANE_INLINE wvec wquat_vector(wquat q) {
    return (wvec){q.x, q.y, q.z};
}
LANE_INLINE wquat wquat_inverse(wquat q) {
    return (wquat){-q.x, -q.y, -q.z, q.w};
}

LANE_INLINE void wquat_write(wide *rows, wquat q) {
    wvec_write(rows, wquat_vector(q));
    rows[3] = q.w;
}

LANE_INLINE wquat wquat_pick(mask m, wquat yes, wquat no) {
    return wquat_of(wvec_pick(m, wquat_vector(yes), wquat_vector(no)), pick(m, yes.w, no.w));
}

LANE_INLINE wide wquat_dot(wquat a, wquat b) {
    return madd(a.x, b.x, a.y * b.y) + madd(a.z, b.z, a.w * b.w);
}

LANE_INLINE wquat wquat_unit(wquat q) {
    wide k = 1 / wsqrt(wquat_dot(q, q));
    return (wquat){q.x * k, q.y * k, q.z * k, q.w * k};
}

/* The same rotation, with w not negative. */
LANE_INLINE wquat wquat_shortest(wquat q) {
    return (wquat){times_sign(q.x, q.w), times_sign(q.y, q.w), times_sign(q.z, q.w), wabs(q.w)};
}

LANE_INLINE wquat wquat_mul(wquat a, wquat b) {
    return (wquat){nmadd(a.z, b.y, madd(a.y, b.z, madd(a.x, b.w, a.w * b.x))),
                   nmadd(a.x, b.z, madd(a.z, b.x, madd(a.y, b.w, a.w * b.y))),
                   nmadd(a.y, b.x, madd(a.x, b.y, madd(a.z, b.w, a.w * b.z))),
                   nmadd(a.z, b.z, nmadd(a.y, b.y, nmadd(a.x, b.x, a.w * b.w)))};
}

/* q, then a turn about its own z axis by twice the angle given. */
LANE_INLINE wquat wquat_turn_z(wquat q, wangle half) {
    return (wquat){
        madd(q.y, half.sine, q.x * half.cosine), nmadd(q.x, half.sine, q.y * half.cosine),
        madd(q.w, half.sine, q.z * half.cosine), nmadd(q.z, half.sine, q.w * half.cosine)};
}

LANE_INLINE wvec wquat_rotate(wquat q, wvec v) {
    wvec twice = wvec_cross(wquat_vector(q), wvec_add(v, v));
    return wvec_add_cross(wvec_madd(twice, q.w, v), wquat_vector(q), twice);
}

LANE_INLINE wvec wquat_unrotate(wquat q, wvec v) {
    return wquat_rotate((wquat){q.x, q.y, q.z, -q.w}, v);
}

LANE_INLINE wvec wquat_z_axis(wquat q) {
    wide x2 = q.x + q.x;
    wide y2 = q.y + q.y;
    return (wvec){madd(x2, q.z, y2 * q.w), nmadd(x2, q.w, y2 * q.z),
                  nmadd(x2, q.x, nmadd(y2, q.y, splat(1)))};
}

LANE_INLINE wquat wquat_about(wvec unit_axis, wide angle) {
    wangle half = half_sincos(angle);
    return wquat_of(wvec_scale(unit_axis, half.sine), half.cosine);
}

/* The rotation vector of a quaternion whose w is not negative. */
LANE_INLINE wvec wquat_log(wquat q) {
    wide sine = wsqrt(wvec_dot(wquat_vector(q), wquat_vector(q)) + REAL_TINY);
    return wvec_scale(wquat_vector(q), 2 * watan2(sine, q.w) / sine);
}

/* The shortest rotation from one unit vector to another; none if either is zero. Taking w from
 * their sum keeps it accurate when they are almost opposite. */
LANE_INLINE wquat wquat_between(wvec from, wvec to) {
    wvec sum = wvec_add(from, to);
    wquat arc = wquat_of(wvec_cross(from, sum), wvec_dot(sum, sum) * REAL(0.5));
    mask opposite = less(arc.w, splat(64 * REAL_EPSILON * REAL_EPSILON));
    if (any(opposite)) {
        arc = wquat_pick(
            opposite, wquat_of(wvec_perpendicular(from), splat(REAL_EPSILON * REAL_EPSILON)), arc);
    }
    return wquat_unit(arc);
}

LANE_INLINE wvec wframe_apply(wframe f, wvec point) {
    return wvec_add(f.position, wquat_rotate(f.rotation, point));
}

#endif
