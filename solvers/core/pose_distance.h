/* How far apart two poses of a task are, in radians and reaches. Whole turns of a hinge that change
 * nothing count for nothing. */
#ifndef IKBENCH_CORE_POSE_DISTANCE_H
#define IKBENCH_CORE_POSE_DISTANCE_H

#include <ikbench/ikbench.h>

#include "solvers/core/arena.h"

typedef struct pose_metric {
    struct measured_value *values; /* those that may move */
    int count;
    double per_length;
} pose_metric;

pose_metric pose_metric_find(const ikb_task *task, arena *memory);
double pose_distance_squared(const pose_metric *self, const double *one, const double *other);

#endif
