/* The rotation of one ball that puts a line of sight on a target, wherever the eye is on its link.
 *
 * A rotation keeps distances from the joint. So the point of the line of sight that can meet the
 * target is the one that is as far from the joint as the target is. */
#ifndef IKBENCH_CHARACTERS_SIGHT_H
#define IKBENCH_CHARACTERS_SIGHT_H

#include "solvers/algorithms/characters/align.h"

/* In the joint's link frame. */
typedef struct sight {
    wvec forward;
    wvec side;    /* up x forward, of unit length */
    wvec beside;  /* the point of the line of sight nearest to the joint */
    wide lateral; /* its part along `side` */
    wide beside_squared;
    wide nearest_squared; /* no target nearer to the joint than this can be looked at */
} sight;

LANE_INLINE sight sight_from(wvec eye, wvec forward, wvec up) {
    wvec side = wvec_cross(up, forward);
    mask has_up = less(splat(REAL(1e-10)), wvec_dot(side, side));
    sight out = {.forward = forward,
                 .side = wvec_unit(wvec_pick(has_up, side, wvec_perpendicular(forward))),
                 .beside = wvec_across(eye, forward)};
    wide ahead = wmax(wvec_dot(eye, forward), splat(0));
    out.lateral = wvec_dot(out.beside, out.side);
    out.beside_squared = wvec_dot(out.beside, out.beside);
    out.nearest_squared = madd(ahead, ahead, out.beside_squared) + REAL_TINY;
    return out;
}

/* The direction from the joint that has to meet a target at a distance, and the eye's side of it.
 */
LANE_INLINE half_plane sight_plane(const sight *eye, wide squared_distance) {
    wide squared = wmax(squared_distance, eye->nearest_squared);
    wvec point = wvec_madd(eye->forward, wsqrt(squared - eye->beside_squared), eye->beside);
    wvec line = wvec_scale(point, 1 / wsqrt(squared));
    return (half_plane){line, wvec_across(eye->side, line)};
}

/* The plane of `forward` and `up` misses the joint if the eye is off to one side. This further turn
 * about the line then brings the pole, given in units of `unit`, into it. */
LANE_INLINE wangle sight_roll(const sight *eye, half_plane from, half_plane to, wvec pole,
                              real unit) {
    wide offset =
        nmadd(wvec_dot(eye->side, from.line), wvec_dot(pole, to.line), eye->lateral / unit);
    wide squared = wvec_dot(from.normal, from.normal) * wvec_dot(to.normal, to.normal);
    return (wangle){offset, wsqrt(wmax(nmadd(offset, offset, squared), splat(0)))};
}

#endif
