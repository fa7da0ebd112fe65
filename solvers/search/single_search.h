/* Runs a method that takes one problem at a time over a batch, and adds restarts around it. */
#ifndef IKBENCH_SEARCH_SINGLE_SEARCH_H
#define IKBENCH_SEARCH_SINGLE_SEARCH_H

#include <ikbench/plugin.h>

typedef struct single_search single_search;

ikb_status single_search_create(single_search **search, const ikb_method *method, void *state,
                                const ikb_task *task, const ikb_options *options, ikb_error *error);
void single_search_destroy(single_search *search);
/* Of its table of start poses. */
size_t single_search_table_bytes(const single_search *search);
void single_search_solve(single_search *search, const ikb_batch *batch);

#endif
