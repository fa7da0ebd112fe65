/* QR factors across lanes. Reflections need no pivoting, and so no lane takes a path of its own.
 * A matrix is stored column by column, and its sizes should be constants. */
#ifndef IKBENCH_LINEAR_HOUSEHOLDER_H
#define IKBENCH_LINEAR_HOUSEHOLDER_H

#include "solvers/lanes/wide.h"

/* Reflects every column so that the first `pivots` of them become upper triangular. What is left
 * below their diagonal means nothing. Gives the product of that diagonal. */
LANE_INLINE wide householder_reduce(wide *matrix, int rows, int columns, int pivots) {
    wide product = splat(1);
    UNROLLED
    for (int k = 0; k < pivots; k++) {
        wide *normal = matrix + k * rows;
        wide squared = splat(0);
        UNROLLED
        for (int row = k; row < rows; row++) {
            squared = madd(normal[row], normal[row], squared);
        }
        wide length = times_sign(wsqrt(squared), normal[k]);
        wide head = normal[k] + length;
        wide scale = 1 / madd(length, head, splat(REAL_TINY));
        for (wide *column = normal + rows; column < matrix + columns * rows; column += rows) {
            wide along = head * column[k];
            UNROLLED
            for (int row = k + 1; row < rows; row++) {
                along = madd(normal[row], column[row], along);
            }
            along *= scale;
            column[k] = nmadd(along, head, column[k]);
            UNROLLED
            for (int row = k + 1; row < rows; row++) {
                column[row] = nmadd(along, normal[row], column[row]);
            }
        }
        normal[k] = -length;
        product *= normal[k];
    }
    return product;
}

#endif
