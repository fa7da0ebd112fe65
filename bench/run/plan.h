/* From solver specs to variants: each spec in each instruction set, precision and thread count. */
#ifndef IKBENCH_RUN_PLAN_H
#define IKBENCH_RUN_PLAN_H

#include "bench/execute/variant.h"
#include "scenarios/loader/scenario.h"

/* The command line's say, as typed. What is NULL, empty or 0 is left to the scenario, and then to
 * the defaults: scalar and best, f32 and f64, and the best on several threads as well as one. */
typedef struct plan_choices {
    text_list solvers;
    const char *isas, *precisions, *threads; /* comma-separated */
    text_list plugins; /* files, whose solvers join the scenario's unless `solvers` is given */
    bool plugins_only; /* or take their place */
    bool only_listed;  /* or this is set */
    bool pinned;
    int batch;
    const variant_list *stored; /* of a run that is being extended, whose labels stand; or NULL */
} plan_choices;

/* The entries to try, each SPEC or LABEL=SPEC, but for those that plugins add. */
text_list plan_specs(const scenario *of, const plan_choices *choices);

/* Appends the variants that are not in the list yet. No solver's code runs. */
ikb_status plan_variants(variant_list *list, const scenario *of, const plan_choices *choices,
                         ikb_error *error);

/* Creates each variant in a worker, and notes its setup time and memory, or why it is skipped.
 * The worker is `program`, which may not know a spec, or with NULL this one. */
ikb_status plan_probe(variant_list *list, const scenario *of, const char *program, double timeout,
                      ikb_error *error);

#endif
