/* Shapes for the tests of distances. */
#ifndef IKBENCH_TESTS_DISTANCE_SHAPES_H
#define IKBENCH_TESTS_DISTANCE_SHAPES_H

#include "tests/testing.h"

#include "scenarios/distance/clearance.h"
#include "solvers/core/geometry.h"

static inline double drawn(uint64_t *state, double low, double high) {
    *state = *state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return low + (high - low) * (double)(*state >> 11) / 0x1p53;
}

static inline ikb_shape random_shape(uint64_t *state, int kind, double spread) {
    ikb_shape shape = {.kind = kind, .radius = drawn(state, 0.05, 0.6)};
    for (int i = 0; i < 3; i++) {
        shape.half[i] = drawn(state, 0.02, 0.7);
        shape.frame.position[i] = drawn(state, -spread, spread);
    }
    for (int i = 0; i < 4; i++) {
        shape.frame.rotation[i] = drawn(state, -1, 1);
    }
    quat_write(shape.frame.rotation, quat_unit(quat_read(shape.frame.rotation)));
    return shape;
}

#endif
