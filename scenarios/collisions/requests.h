/* MotionBenchMaker's problems: every sceneN.yaml with its requestN.yaml, below a folder. */
#ifndef IKBENCH_COLLISIONS_REQUESTS_H
#define IKBENCH_COLLISIONS_REQUESTS_H

#include "scenarios/collisions/surroundings.h"

typedef struct motion_request {
    const char *path;
    double *start, *goal; /* poses of the surroundings' rig */
} motion_request;

typedef LIST(motion_request) motion_request_list;

/* Gives a request for each problem that it adds to the surroundings, by folder and then by number.
 * A problem's group is its folder. Held objects and allowed pairs must be the same in every scene,
 * and join the surroundings' own. */
ikb_status requests_read(motion_request_list *requests, surroundings *shared, const char *folder,
                         ikb_error *error);

#endif
