/* How far apart two poses of a task are, in radians and reaches. Whole turns of a hinge that change
 * nothing count for nothing. */
#ifndef IKBENCH_CORE_POSE_DISTANCE_H
#define IKBENCH_CORE_POSE_DISTANCE_H

#include "solvers/core/arena.h"
#include "solvers/core/geometry.h"

typedef struct pose_metric {
    struct measured_value *values; /* those that may move */
    int count;
    double per_length;
} pose_metric;

pose_metric pose_metric_find(const ikb_task *task, arena *memory);
double pose_distance_squared(const pose_metric *self, const double *one, const double *other);

/* The same angle in [-pi, pi], without a call: lists compare thousands of poses. */
static inline double angle_wrapped(double angle) {
    const double rounding = 0x1.8p52;
    return angle - 2 * PI * ((angle * (0.5 / PI) + rounding) - rounding);
}

#endif
