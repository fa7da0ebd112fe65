/* Rigid frames across lanes, composed and inverted. */
#ifndef IKBENCH_LANES_FRAMES_H
#define IKBENCH_LANES_FRAMES_H

#include "solvers/lanes/space.h"

LANE_INLINE wframe wframe_mul(wframe a, wframe b) {
    return (wframe){wframe_apply(a, b.position), wquat_mul(a.rotation, b.rotation)};
}

LANE_INLINE wframe wframe_inverse(wframe f) {
    wquat back = wquat_inverse(f.rotation);
    return (wframe){wquat_rotate(back, wvec_scale(f.position, splat(-1))), back};
}

#endif
