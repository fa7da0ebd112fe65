/* Writes a clip's answers as motion of the whole skeleton. */
#ifndef IKBENCH_BAKE_BAKING_H
#define IKBENCH_BAKE_BAKING_H

#include "scenarios/loader/problems.h"

/* Bakes the first clip of `set`. Bones outside the task keep the source's motion. */
ikb_status motion_bake(const char *path, const scenario *from, const problem_set *set,
                       const double *answers, ikb_error *error);

#endif
