/* The real roots of a trigonometric polynomial of degree 8 that can only be evaluated. */
#ifndef IKBENCH_ARMS_CIRCLE_ROOTS_H
#define IKBENCH_ARMS_CIRCLE_ROOTS_H

#include "solvers/algorithms/arms/interval_roots.h"
#include "solvers/lanes/trig.h"

enum {
    CIRCLE_SAMPLES = ROOT_DEGREE + 3, /* two more than it needs, which measure the rounding */
    MOST_CIRCLE_MARKS = 40
};

/* What is the same for every polynomial. */
typedef struct circle_table {
    double cosines[CIRCLE_SAMPLES], sines[CIRCLE_SAMPLES]; /* of the samples' angles */
    double weights[ROOT_DEGREE + 1][CIRCLE_SAMPLES];       /* from samples to coefficients */
} circle_table;

typedef struct circle_function {
    const circle_table *table;
    wide (*at)(const void *context, wangle angle);
    const void *context;
    double nearness; /* complex roots within this many radians of being real are near misses */
} circle_function;

typedef struct circle_roots {
    wide angles[MOST_CIRCLE_MARKS]; /* the roots, and an angle on either side of each near miss */
    int counts[LANES];
    int crossings[LANES]; /* how many of them are roots */
    int zooms[LANES];     /* how many short arcs it had to sample afresh */
    wide noise;           /* the rounding, as a share of the polynomial's size */
    mask is_clear;        /* rounding cannot have made or hidden a root */
} circle_roots;

void circle_table_fill(circle_table *self) PER_VARIANT(circle_table_fill);
void circle_roots_find(circle_roots *out, const circle_function *function, mask lanes)
    PER_VARIANT(circle_roots_find);

#endif
