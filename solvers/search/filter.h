/* Check and restart: keeps any method clear of collisions, without its knowing of them. */
#ifndef IKBENCH_SEARCH_FILTER_H
#define IKBENCH_SEARCH_FILTER_H

#include <ikbench/plugin.h>

typedef struct filter filter;

/* A method that has been created, and the way to run it over a batch. */
typedef struct filter_stage {
    const ikb_method *method;
    void *state;
    void (*drive)(void *driver, const ikb_batch *batch);
    void *driver;
    int32_t restarts; /* the most that a problem may have had by the end of this stage */
} filter_stage;

typedef struct filter_config {
    const ikb_task *task; /* with collisions; it must outlive the filter */
    /* The blind method's options as the spec gave them, before filter_adjust_options(). */
    const ikb_options *options;
    filter_stage blind; /* has the task without its collisions */
    /* Optional: a method that keeps clear itself, for the problems that still collide. It goes on
     * from their first answers, and then starts afresh. One whose first answer is near its start
     * comes here with no blind restarts. */
    filter_stage aware;
} filter_config;

/* The restarts that a method's options allow. */
int32_t filter_restarts(const ikb_options *options);
/* Changes the options of a method that is to run in a filter. */
void filter_adjust_options(ikb_options *options);

/* Destroy the result even after a failure. */
ikb_status filter_create(filter **out, const filter_config *config, ikb_error *error);
void filter_destroy(filter *self);
void filter_solve(void *state, const ikb_batch *batch);
/* Adds its own memory. */
void filter_add_usage(const filter *self, ikb_usage *usage);

#endif
