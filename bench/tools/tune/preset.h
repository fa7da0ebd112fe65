/* Scenarios with some keys changed: to tune on, to report on, and as the preset. */
#ifndef IKBENCH_TUNE_PRESET_H
#define IKBENCH_TUNE_PRESET_H

#include <stdio.h>

#include "bench/tools/tune/tuning.h"

ikb_status scenario_resample(scenario **out, const scenario *of, uint64_t seed, size_t count,
                             ikb_error *error);
ikb_status scenario_rerun(scenario **out, const scenario *of, const how_to_run *how,
                          ikb_error *error);

/* A scenario, or a suite for several, with `notes` as its opening comment. Each extends its source
 * where that gives the same problems, and is otherwise written out in full. */
ikb_status preset_write(FILE *out, tuning_list tuned, const scenario_overrides *overrides,
                        text_list notes, ikb_error *error);

#endif
