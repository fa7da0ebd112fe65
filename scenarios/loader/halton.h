/* Poses from a scrambled Halton sequence, which fills the limits more evenly than chance. */
#ifndef IKBENCH_LOADER_HALTON_H
#define IKBENCH_LOADER_HALTON_H

#include <ikbench/ikbench.h>

/* Sets the hinges and sliders, each by a prime of its own, and leaves other joints alone. */
void halton_pose(double *pose, const ikb_rig *rig, uint64_t seed, uint64_t index);

#endif
