/* Proves that two parts of a robot cannot touch. */
#ifndef IKBENCH_SPHERES_NEVER_TOUCH_H
#define IKBENCH_SPHERES_NEVER_TOUCH_H

#include <ikbench/collisions.h>

/* True only if the parts, which are made of spheres, are clear of each other in every pose within
 * the limits. False if they can touch, or if `budget` distances did not settle it. */
bool parts_never_touch(const ikb_task *task, ikb_part_pair pair, int budget);

#endif
