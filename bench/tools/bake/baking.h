/* Writes a clip's answers as motion of the whole skeleton. */
#ifndef IKBENCH_BAKE_BAKING_H
#define IKBENCH_BAKE_BAKING_H

#include "scenarios/formats/writers/motion.h"
#include "scenarios/loader/problems.h"

typedef struct bake_request {
    const char *path;
    motion_format format;
    const char *name; /* of the clip */
    bool skeleton_only;
    double metres_per_unit; /* 0 leaves it to the rig's file */
} bake_request;

/* A name that any engine can use for an asset. */
const char *bake_clip_name(arena *memory, const char *scenario_name, const char *solver);

/* Bakes the first clip of `set`. Bones outside the task keep the source's motion. */
ikb_status motion_bake(const bake_request *request, const scenario *from, const problem_set *set,
                       const double *answers, ikb_error *error);

#endif
