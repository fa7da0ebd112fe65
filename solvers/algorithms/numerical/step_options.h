/* The safeguards that the numerical solvers share. */
#ifndef IKBENCH_ALGORITHMS_NUMERICAL_STEP_OPTIONS_H
#define IKBENCH_ALGORITHMS_NUMERICAL_STEP_OPTIONS_H

#include "solvers/algorithms/numerical/departures.h"

/* For errors_clamp(). */
#define MAX_ERROR_OPTION(value)                                                                    \
    {                                                                                              \
        .name = "max-error", .kind = IKB_OPTION_NUMBER, .initial = (value), .least = 0,            \
        .most = 1e3,                                                                               \
        .help = "longest position error to chase in one step, in reaches; 0 for no cap",           \
        .tune_least = 0.05, .tune_most = 2                                                         \
    }

/* For jacobian_advance() or a turn_cap. Tuning leaves it be where there is no cap by default. */
#define MAX_STEP_OPTION(value)                                                                     \
    {                                                                                              \
        .name = "max-step", .kind = IKB_OPTION_NUMBER, .initial = (value), .least = 0,             \
        .most = 1e3, .help = "largest change of a joint in one step, in radians; 0 for no cap",    \
        .tune_least = (value) > 0 ? 0.1 : 0, .tune_most = (value) > 0 ? 3 : 0                      \
    }

#endif
