/* Lists by restarts, for any solver: one search from the start and the rest from random poses. Of
 * their solutions it keeps the nearest to the start, and then again and again the one that is
 * furthest from all those kept, until the list is full or only repeats are left. */
#ifndef IKBENCH_CORE_LIST_SEARCHES_H
#define IKBENCH_CORE_LIST_SEARCHES_H

#include <ikbench/ikbench.h>

#include "solvers/core/arena.h"

typedef struct list_searches list_searches;

/* The arena notes any want of memory. */
list_searches *list_searches_create(const ikb_task *task, int searches, arena *memory);
/* Writes the batch's lists and their counts, and its iterations and searches. */
void list_searches_run(list_searches *self, ikb_solver *solver, const ikb_batch *batch);

#endif
