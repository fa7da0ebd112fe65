/* Newton's method on six hinges whose links may differ from lane to lane. See six_hinges.h. */
#ifndef IKBENCH_ARMS_HINGE_NEWTON_H
#define IKBENCH_ARMS_HINGE_NEWTON_H

#include "solvers/algorithms/arms/six_hinges.h"
#include "solvers/lanes/frames.h"

/* A solution that misses by less than this, in reaches and radians, is exact but for rounding. */
#define EXACT_ERROR 1e-12

typedef struct hinge_problem {
    wframe links[HINGES];
    wframe target;
} hinge_problem;

typedef struct hinge_pose {
    wide angles[HINGES];
    wide distance, angle; /* from the target */
} hinge_pose;

/* Moves the angles to the best pose that it comes across, and gives its errors. */
void hinge_polish(hinge_pose *pose, const hinge_problem *problem, mask lanes)
    PER_VARIANT(hinge_polish);

#endif
