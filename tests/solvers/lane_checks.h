/* The tests of one variant of the lane layer. */
#ifndef IKBENCH_TESTS_SOLVERS_LANE_CHECKS_H
#define IKBENCH_TESTS_SOLVERS_LANE_CHECKS_H

#include <ikbench/ikbench.h>

typedef struct lane_checks {
    ikb_isa isa;
    int (*run)(void);
} lane_checks;

#endif
