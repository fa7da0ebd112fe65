/* Lists of solutions for problems of a set, in this process. */
#ifndef IKBENCH_EXECUTE_LIST_BATCH_H
#define IKBENCH_EXECUTE_LIST_BATCH_H

#include "bench/execute/pool.h"
#include "scenarios/loader/problems.h"

/* Start from {0}. */
typedef struct list_batch {
    const scenario *scenario;
    pool *pool;
    size_t capacity; /* in problems */
    ikb_batch room;  /* for what the solver writes */
    arena memory;
} list_batch;

/* `solver` says how long its lists are. Destroy it even after a failure. */
ikb_status list_batch_create(list_batch *self, const scenario *of, const variant *solver,
                             ikb_error *error);
void list_batch_destroy(list_batch *self);

/* For a set of no more than `capacity` problems, whose blends it leaves aside. */
void list_batch_solve(list_batch *self, const problem_set *set, uint64_t seed);
/* The solutions of one of those, and their count. */
const double *list_batch_list(int *count, const list_batch *self, size_t row);

#endif
