/* IK/FK blending. */
#ifndef IKBENCH_CORE_BLEND_H
#define IKBENCH_CORE_BLEND_H

#include <ikbench/ikbench.h>

/* Moves every joint that the task may move from its solved value towards its FK value, until only
 * `weight` of the way from that is left. Rotations go the short way, at a steady rate. */
void blend_pose(double *solved, const double *fk, double weight, const ikb_task *task);

#endif
