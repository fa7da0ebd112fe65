/* Raghavan and Roth's elimination, for a closed loop of six hinges:
 *
 *     identity = product over i from 1 to 6 of (turn about z by angle i, then link i)
 *
 * It leaves one equation in angle 3, of which each root gives the other five. */
#ifndef IKBENCH_ARMS_RAGHAVAN_ROTH_H
#define IKBENCH_ARMS_RAGHAVAN_ROTH_H

#include "solvers/lanes/frames.h"

enum {
    LOOP_HINGES = 6,
    LOOP_EQUATIONS = 14,
    NEAR_TERMS = 8, /* products of 1, cosine and sine of angles 1 and 2, but the constant */
    FAR_TERMS = 9   /* products of CC, CS and SS of the halves of angles 4 and 5 */
};

typedef struct loop_equations {
    wframe links[LOOP_HINGES]; /* for the caller to set, */
    bool raises_fifth;         /* as is whether angle 5, and not 4, doubles the equations */
    /* Column by column: the near terms, then the far ones times 1, cosine and sine of angle 3. */
    wide columns[NEAR_TERMS + 3 * FAR_TERMS][LOOP_EQUATIONS];
} loop_equations;

/* Sets up the equations for the links, and eliminates angles 1, 2 and 6. Gives the lanes in which
 * the other angles decide those, so that a simple root is a single solution. */
mask loop_eliminate(loop_equations *self) PER_VARIANT(loop_eliminate);
/* Zero where the loop can close: a trigonometric polynomial of degree 8 in angle 3. */
wide loop_determinant(const loop_equations *self, wangle third) PER_VARIANT(loop_determinant);
/* All six angles, from a simple root. */
void loop_recover(wide *angles, const loop_equations *self, wide third) PER_VARIANT(loop_recover);

#endif
