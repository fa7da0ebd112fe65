/* A strictly convex quadratic programme with bounds alone, one in each lane:
 *
 *     minimise x'Hx / 2 - g'x   subject to   lower <= x <= upper. */
#ifndef IKBENCH_LINEAR_BOX_QP_H
#define IKBENCH_LINEAR_BOX_QP_H

#include "solvers/core/arena.h"
#include "solvers/lanes/wide.h"

typedef struct box_qp {
    int size;
    /* For the caller to fill. */
    wide *hessian;       /* H's lower triangle, packed as in cholesky.h */
    wide *gradient;      /* g */
    wide *lower, *upper; /* may be infinite; zero must lie between them */

    wide *x; /* the solution */

    wide *side; /* of the bound that holds each variable: -1, 1, or 0 for none */
    wide *slope, *direction, *reduced;
} box_qp;

/* Check the arena afterwards. */
void box_qp_init(box_qp *self, int size, arena *memory) PER_VARIANT(box_qp_init);
/* Other lanes than `wanted` get zero. */
void box_qp_solve(box_qp *self, mask wanted) PER_VARIANT(box_qp_solve);

#endif
