/* A scenario that follows windows of a recording, made to follow all of it at once. */
#ifndef IKBENCH_LOADER_WHOLE_CLIP_H
#define IKBENCH_LOADER_WHOLE_CLIP_H

#include "scenarios/loader/scenario.h"

/* `rate`, unless it is NULL, is the value for that key if the scenario has none. */
ikb_status scenario_of_whole_clip(scenario **out, const scenario *of, const char *rate,
                                  size_t clip_bytes, ikb_error *error);

#endif
