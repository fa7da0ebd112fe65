/* The roots and extrema in [-1, 1] of a polynomial of degree 16, one in each lane. */
#ifndef IKBENCH_ARMS_INTERVAL_ROOTS_H
#define IKBENCH_ARMS_INTERVAL_ROOTS_H

#include "solvers/lanes/wide.h"

enum { ROOT_DEGREE = 16 };

/* Some ascending numbers in each lane, followed by ones. */
typedef struct lane_points {
    wide at[ROOT_DEGREE + 1];
    int counts[LANES];
    int most;
} lane_points;

typedef struct interval_polynomial {
    wide terms[ROOT_DEGREE + 1]; /* for the caller to set, the constant first */
    wide bend[ROOT_DEGREE - 1];  /* those of half the second derivative */
    lane_points roots, extrema;
} interval_polynomial;

/* Other lanes are left without any. */
void interval_solve(interval_polynomial *self, mask lanes) PER_VARIANT(interval_solve);

LANE_INLINE wide polynomial_at(const wide *terms, int degree, wide t) {
    wide sum = terms[degree];
    for (int i = degree - 1; i >= 0; i--) {
        sum = madd(sum, t, terms[i]);
    }
    return sum;
}

/* The lanes whose count is more than `slot`. */
LANE_INLINE mask lanes_with_slot(const int *counts, int slot) {
    unsigned bits = 0;
    for (int lane = 0; lane < LANES; lane++) {
        bits |= (unsigned)(slot < counts[lane]) << lane;
    }
    return mask_of(bits);
}

#endif
