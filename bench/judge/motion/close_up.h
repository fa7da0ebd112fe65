/* How a strip frames what is not a whole humanoid: a hand, a tail, a creature or a chain. */
#ifndef IKBENCH_MOTION_CLOSE_UP_H
#define IKBENCH_MOTION_CLOSE_UP_H

#include "bench/judge/motion/replay.h"

/* A point's place in a cell is its offset from `centre` along these, times `scale`. */
typedef struct strip_view {
    vec3 centre, across, up;
    double scale;
} strip_view;

typedef struct close_up {
    const replay *played;
    int carrier;        /* the link that the view turns with, or -1 */
    strip_view view;    /* in the first frame, but for its centre */
    double half_height; /* of the subject, in a cell */
    bool shows_ground;
} close_up;

/* Whether the solver moves this link, and it is no part of a humanoid's trunk, head or limbs. */
bool is_solved_detail(const replay *played, int link);
/* False for a humanoid whose goals are on its body. */
bool needs_close_up(const replay *played);
/* From the side that shows most of the source's motion, and as large as fits these half sizes. It
 * does not depend on the answers, so that all solvers' strips line up. */
close_up close_up_choose(const replay *played, quat upright, double half_width, double half_height);
strip_view close_up_view(const close_up *self, int frame_index);

#endif
