/* The depth-first order of trees that are given by their parents. */
#ifndef IKBENCH_FORMATS_FOREST_H
#define IKBENCH_FORMATS_FOREST_H

#include <ikbench/ikbench.h>

/* Lists the nodes of a forest depth first, siblings by index; a root's parent is -1. Gives in
 * `stray` a node that lies on a cycle, or -1 if there is none and the order is complete. */
ikb_status forest_order(int *order, int *stray, const int *parents, int count, ikb_error *error);
/* The same for a rig, whose own order only puts parents before their children. */
ikb_status rig_depth_first(int *order, const ikb_rig *rig, ikb_error *error);

#endif
