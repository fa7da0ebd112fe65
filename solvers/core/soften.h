/* Soft reach. A limb's knee speeds up without bound as it straightens, and then stops dead. Easing
 * the target's distance over the last part of the reach removes that pop, at the price of falling
 * short: the limb nears its full length only as the target goes on beyond it. */
#ifndef IKBENCH_CORE_SOFTEN_H
#define IKBENCH_CORE_SOFTEN_H

#include <ikbench/ikbench.h>

/* The topmost of the joints that move a goal and no other, or -1 if there is none or one floats. */
int soften_find_root(const ikb_task *task, int goal);

/* Eases one target. `frames` are those of the pose `start`. Gives whether it moved. */
bool soften_target(ikb_target *target, const ikb_task *task, int goal, int root, double share,
                   const double *start, const ikb_transform *frames);

#endif
