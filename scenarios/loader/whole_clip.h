/* A scenario that follows windows of a recording, made to follow all of it at once. */
#ifndef IKBENCH_LOADER_WHOLE_CLIP_H
#define IKBENCH_LOADER_WHOLE_CLIP_H

#include "scenarios/loader/scenario.h"

/* With `as_filed`, the clip keeps its own rate and is not repeated, unless the scenario says. */
ikb_status scenario_of_whole_clip(scenario **out, const scenario *of, bool as_filed,
                                  size_t clip_bytes, ikb_error *error);

#endif
