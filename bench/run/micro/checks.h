/* Times the collision check by itself, on a scenario's own poses and obstacles. */
#ifndef IKBENCH_MICRO_CHECKS_H
#define IKBENCH_MICRO_CHECKS_H

#include "scenarios/loader/scenario.h"

typedef struct check_timing {
    ikb_isa isa;
    ikb_precision precision;
    double ns; /* per pose, with its forward kinematics and the reading of its own obstacles */
    size_t poses, free;
} check_timing;

typedef struct check_timings {
    check_timing rows[2 * (IKB_ISA_PORTABLE + 1)];
    int count;
} check_timings;

/* Checks the known answers of the scenario's first problems, or else their starts, in every variant
 * that runs here. The rounds are interleaved, and each variant's best counts. */
ikb_status checks_measure(check_timings *out, const scenario *from, int rounds, ikb_error *error);

#endif
