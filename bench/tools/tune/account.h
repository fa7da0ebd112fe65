/* What tuning did, in tables. */
#ifndef IKBENCH_TUNE_ACCOUNT_H
#define IKBENCH_TUNE_ACCOUNT_H

#include <stdio.h>

#include "bench/tools/tune/tuning.h"

/* Each solver's best, for a terminal. */
void account_findings(FILE *out, const tuning *tuned, bool for_cpu);
/* Every trial, as CSV. */
void account_trials(FILE *out, tuning_list tuned, arena *memory);

#endif
