/* A run from start to finish. It first writes its whole plan into the store, and then does whatever
 * work the store lacks. */
#ifndef IKBENCH_RUN_RUN_H
#define IKBENCH_RUN_RUN_H

#include <limits.h>
#include <stdio.h>

#include "bench/run/passes.h"
#include "bench/run/plan.h"

typedef enum run_mode {
    RUN_NEW,    /* refuses a folder that holds a run */
    RUN_RESUME, /* completes the stored plan */
    RUN_ADD     /* extends it first */
} run_mode;

enum { SETTING_UNSET = -1 };

typedef struct run_request {
    run_mode mode;
    const char *folder;      /* NULL for a fresh one under results/ */
    text_list command;       /* for the record: the words after "ikbench" */
    scenario_list scenarios; /* none stands for those of the stored run */
    plan_choices choices;
    run_settings settings; /* what is SETTING_UNSET is the stored run's, or else the default */
    const char *against;   /* another ikbench to time in the same rounds, or NULL */
    FILE *summary;         /* receives the table; may be NULL */
    /* Adds the caller's own rows, in the transaction that stores the plan. May be NULL. */
    void (*annotate)(store *into, const void *context);
    const void *context;
} run_request;

/* With every setting unset. */
run_request run_default_request(void);
/* `folder` may be NULL, and otherwise receives the run's. */
ikb_status run_execute(const run_request *request, char folder[PATH_MAX], ikb_error *error);

#endif
