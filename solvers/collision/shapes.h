/* Shapes across lanes. All four kinds are one: a box, swept by a disc that lies across its z axis,
 * with a skin around that core. So each lane may hold a different kind.
 *
 *     kind       half        barrel    skin
 *     sphere     0, 0, 0     0         radius
 *     capsule    0, 0, h     0         radius
 *     box        x, y, z     0         0
 *     cylinder   0, 0, h     radius    0 */
#ifndef IKBENCH_COLLISION_SHAPES_H
#define IKBENCH_COLLISION_SHAPES_H

#include "solvers/lanes/space.h"

/* A frame as a matrix, which is cheaper than a quaternion once it is used twice. */
typedef struct wbasis {
    wvec origin, x, y, z;
} wbasis;

typedef struct wshape {
    wbasis frame;
    wvec half;
    wide barrel, skin;
    bool has_barrel; /* in any lane */
} wshape;

/* `scale` is 2 over the rotation's squared length. */
LANE_INLINE wbasis wbasis_of(wvec origin, wquat q, wide scale) {
    wvec v = wvec_scale(wquat_vector(q), scale);
    wide one = splat(1);
    wvec spin = wvec_scale(v, q.w);
    return (wbasis){
        origin,
        {nmadd(v.y, q.y, nmadd(v.z, q.z, one)), madd(v.x, q.y, spin.z), madd(v.x, q.z, -spin.y)},
        {madd(v.x, q.y, -spin.z), nmadd(v.x, q.x, nmadd(v.z, q.z, one)), madd(v.y, q.z, spin.x)},
        {madd(v.x, q.z, spin.y), madd(v.y, q.z, -spin.x), nmadd(v.x, q.x, nmadd(v.y, q.y, one))}};
}

LANE_INLINE wvec wbasis_rotate(const wbasis *f, wvec v) {
    return wvec_madd(f->x, v.x, wvec_madd(f->y, v.y, wvec_scale(f->z, v.z)));
}
LANE_INLINE wvec wbasis_apply(const wbasis *f, wvec point) {
    return wvec_madd(f->x, point.x, wvec_madd(f->y, point.y, wvec_madd(f->z, point.z, f->origin)));
}
LANE_INLINE wvec wbasis_unrotate(const wbasis *f, wvec v) {
    return (wvec){wvec_dot(f->x, v), wvec_dot(f->y, v), wvec_dot(f->z, v)};
}
LANE_INLINE wvec wbasis_localise(const wbasis *f, wvec point) {
    return wbasis_unrotate(f, wvec_sub(point, f->origin));
}

LANE_INLINE wide wvec_sum_of_sizes(wvec v) {
    return wabs(v.x) + wabs(v.y) + wabs(v.z);
}

/* The lanes whose core is more than a segment. */
LANE_INLINE mask wshape_is_solid(const wshape *self) {
    return less(splat(0), self->half.x + self->half.y + self->barrel);
}

/* From a point to the core; zero inside it. Pass `has_barrel` as a constant. */
LANE_INLINE wide wshape_squared_distance(const wshape *self, wvec point, bool has_barrel) {
    wvec local = wbasis_localise(&self->frame, point);
    wvec out = {wmax(splat(0), wabs(local.x) - self->half.x),
                wmax(splat(0), wabs(local.y) - self->half.y),
                wmax(splat(0), wabs(local.z) - self->half.z)};
    wide across = madd(out.x, out.x, out.y * out.y);
    if (has_barrel) {
        wide side = wmax(splat(0), wsqrt(across) - self->barrel);
        across = pick(less(splat(0), self->barrel), side * side, across);
    }
    return madd(out.z, out.z, across);
}

/* How two shapes stand to each other. */
typedef struct contact {
    wide distance; /* signed, and never above the true one by more than rounding */
    wvec normal;   /* the way for the first shape to get clear of the second */
    wvec point;    /* on the line of that push */
} contact;

/* Between the cores of a sphere at `centre` and a shape. */
contact contact_of_point(wvec centre, const wshape *b) PER_VARIANT(contact_of_point);

/* Between the cores of two shapes, in `lanes`; `a` is of one kind in them all. It works only until
 * it is clear on which side of `touch` the distance lies. Within a positive `range` above that, and
 * below it, it also finds the normal, the point, and the distance from `touch` to a tenth. */
contact contact_of_shapes(const wshape *a, const wshape *b, mask lanes, wide touch, real range)
    PER_VARIANT(contact_of_shapes);

#endif
