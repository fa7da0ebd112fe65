/* Check and restart: keeps any method clear of collisions, without its knowing of them. */
#ifndef IKBENCH_SEARCH_FILTER_H
#define IKBENCH_SEARCH_FILTER_H

#include <ikbench/plugin.h>

typedef struct filter filter;

typedef struct filter_config {
    const ikb_task *task; /* with collisions; it must outlive the filter */
    const ikb_method *method;
    void *state;
    /* Runs the method over a batch. */
    void (*drive)(void *driver, const ikb_batch *batch);
    void *driver;
    /* The method's options as the spec gave them, before filter_adjust_options(). */
    const ikb_options *options;
    int restarts; /* in all; negative for those of the options */
    /* The method keeps clear itself, but gives up early: it is the unsolved that start again. */
    bool keeps_clear;
} filter_config;

/* Changes the options of a method that is to run in a filter. */
void filter_adjust_options(ikb_options *options);

/* Destroy the result even after a failure. */
ikb_status filter_create(filter **out, const filter_config *config, ikb_error *error);
void filter_destroy(filter *self);
void filter_solve(void *state, const ikb_batch *batch);
/* Adds its own memory. */
void filter_add_usage(const filter *self, ikb_usage *usage);

#endif
