/* Finds each solver's best options, for one build. */
#ifndef IKBENCH_TUNE_SEARCH_H
#define IKBENCH_TUNE_SEARCH_H

#include "bench/tools/tune/testbed.h"
#include "bench/tools/tune/tune.h"

/* Searches on `rehearsal`, and lets `finals` choose among the best that it found. */
ikb_status search_options(testbed *rehearsal, testbed *finals, const tune_request *request,
                          ikb_error *error);

#endif
