/* Tuning from start to finish: the search, the preset, and a run that reports on it. */
#ifndef IKBENCH_TUNE_TUNE_H
#define IKBENCH_TUNE_TUNE_H

#include <stdio.h>

#include "bench/run/plan.h"
#include "bench/tools/tune/trial.h"

typedef struct tune_request {
    const char *folder; /* NULL for a fresh one under results/ */
    text_list command;  /* for the record: the words after "ikbench" */
    text_list sources;  /* none for a scenario that the overrides make alone */
    scenario_overrides overrides;
    plan_choices choices;

    aim goal;
    bool for_cpu;
    int trials;        /* of each solver's options */
    size_t sample;     /* the problems that decide; 0 to suit the aim */
    LIST(int) batches; /* the sizes to try for a CPU; none for a ladder */
    double timeout;
    FILE *summary;
} tune_request;

ikb_status tune_execute(const tune_request *request, ikb_error *error);

#endif
