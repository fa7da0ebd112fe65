/* The same variant in several runs, each set against the first run, the baseline. */
#ifndef IKBENCH_REPORT_CHANGES_H
#define IKBENCH_REPORT_CHANGES_H

#include "bench/report/data/results.h"
#include "bench/report/data/verdicts.h"

typedef struct change {
    const variant_result *before, *after;
    int run;                    /* of `after` */
    double before_ns, after_ns; /* of the fastest batch */
    estimate time_ratio;        /* after over before, with its noise: see noise.h */
    bool disturbed;             /* the machine itself ran at another speed */
    discordance pair;           /* `only_first` were lost, and `only_second` gained */
    double solved_p;            /* adjusted over the whole comparison */
} change;

typedef LIST(change) change_list;

typedef struct comparison {
    arena *memory;
    results *runs; /* each of one run, read on its own */
    int run_count;
    change_list changes; /* by scenario, then variant, then run */
    text_list unmatched; /* sentences on what only one side has */
    text_list dropped;   /* and on what the baseline solved but a later run skips */
} comparison;

/* Refuses scenarios of one name that have different problems, and runs with nothing in common. */
ikb_status comparison_match(comparison *self, ikb_error *error);

const char *compared_name(const comparison *self, int run);
/* "avx2 f32", or "avx2 f32 → neon f32" where the machines have different instruction sets. */
const char *change_build(const change *self);
/* Beyond the noise, and by more than `allowed`, a fraction. */
bool change_is_slower(const change *self, double allowed);
bool change_is_faster(const change *self);
/* Invalid answers and crashes. */
double fault_count(const variant_result *result);
/* It solves detectably fewer, or it is at fault where the baseline never was. */
bool change_is_worse(const change *self);
bool change_is_better(const change *self);

#endif
