/* Symmetric positive definite systems across lanes, of a size that is not known when compiling. */
#ifndef IKBENCH_LINEAR_PACKED_H
#define IKBENCH_LINEAR_PACKED_H

#include "solvers/linear/cholesky.h"

static inline wide dot_rows(const wide *a, const wide *b, int count) {
    wide sum = splat(0);
    for (int i = 0; i < count; i++) {
        sum = madd(a[i], b[i], sum);
    }
    return sum;
}

/* Cholesky's method for any size. The diagonal holds 1 / L. */
static inline void solve_packed(wide *a, wide *x, int size) {
    for (int row = 0; row < size; row++) {
        wide *line = a + TRIANGLE(row);
        for (int k = 0; k < row; k++) {
            line[k] = (line[k] - dot_rows(line, a + TRIANGLE(k), k)) * a[LOWER(k, k)];
        }
        line[row] = inverse_root(
            wmax(line[row] * (2 * REAL_EPSILON), line[row] - dot_rows(line, line, row)));
        x[row] = (x[row] - dot_rows(line, x, row)) * line[row];
    }
    for (int row = size - 1; row >= 0; row--) {
        x[row] *= a[LOWER(row, row)];
        for (int k = 0; k < row; k++) {
            x[k] = nmadd(a[LOWER(row, k)], x[row], x[k]);
        }
    }
}

#endif
