/* The safeguards that the numerical solvers share, and how their textbook forms do without. */
#ifndef IKBENCH_ALGORITHMS_NUMERICAL_STEP_OPTIONS_H
#define IKBENCH_ALGORITHMS_NUMERICAL_STEP_OPTIONS_H

#include <ikbench/plugin.h>

/* Ends a method's `departures`. */
#define SEARCH_DEPARTURES                                                                          \
    "; rescales errors, nudges or ends a stalled search, and keeps the best iterate"

/* Ends a method's textbook values: the search does nothing but step until the goals are met. */
#define BARE_SEARCH                                                                                \
    {"restarts", 0}, {"restart", 0}, {"race", 0}, {"patience", 0}, {"standstill", 0},              \
        {"shrink", 1}, {"nudge", 0}, {"prefer", 0}, {"keep-best", 0}, {"rotation", 1}, {           \
        0                                                                                          \
    }

/* For errors_clamp(). */
#define MAX_ERROR_OPTION(value)                                                                    \
    {                                                                                              \
        .name = "max-error", .kind = IKB_OPTION_NUMBER, .initial = (value), .least = 0,            \
        .most = 1e3,                                                                               \
        .help = "longest position error to chase in one step, in reaches; 0 for no cap",           \
        .tune_least = 0.05, .tune_most = 2                                                         \
    }

/* For jacobian_advance(). Tuning leaves it be in a solver that has no cap by default. */
#define MAX_STEP_OPTION(value)                                                                     \
    {                                                                                              \
        .name = "max-step", .kind = IKB_OPTION_NUMBER, .initial = (value), .least = 0,             \
        .most = 1e3, .help = "largest change of a joint in one step, in radians; 0 for no cap",    \
        .tune_least = (value) > 0 ? 0.1 : 0, .tune_most = (value) > 0 ? 3 : 0                      \
    }

#endif
