/* The Flexible Collision Library's answers about two shapes. */
#ifndef IKBENCH_TESTS_DISTANCE_FCL_DISTANCE_H
#define IKBENCH_TESTS_DISTANCE_FCL_DISTANCE_H

#include <ikbench/collisions.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Their distance, or minus the depth of the deepest contact. */
double fcl_distance(const ikb_shape *first, const ikb_shape *second);

#ifdef __cplusplus
}
#endif

#endif
