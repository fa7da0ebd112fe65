/* The range that each joint is taken to work in, which is finite whatever its limits say. */
#ifndef IKBENCH_CORE_RANGES_H
#define IKBENCH_CORE_RANGES_H

#include <ikbench/ikbench.h>

typedef struct joint_range {
    double lower, upper;
} joint_range;

/* One for each joint of a valid rig, to be freed. NULL when memory runs out. */
joint_range *ranges_find(const ikb_joint *joints, int count);

#endif
