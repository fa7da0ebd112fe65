/* Among obstacles, only a pose that is free shows a target to be reachable. */
#ifndef IKBENCH_LOADER_WITNESSES_H
#define IKBENCH_LOADER_WITNESSES_H

#include "scenarios/loader/problems.h"

/* Where the task has collisions, makes each target that is labelled reachable unknown again, unless
 * its true pose is free. Proofs that a target is unreachable hold as they are. */
ikb_status witnesses_check(problem_set *set, const scenario *from, ikb_error *error);

#endif
