/* One solver on several OpenMP threads, each with an ikb_solver of its own. */
#ifndef IKBENCH_EXECUTE_POOL_H
#define IKBENCH_EXECUTE_POOL_H

#include <ikbench/plugin.h>

#include "bench/execute/variant.h"

enum { THREAD_LIMIT = 1024 };

typedef struct pool pool;

/* The task must outlive the pool. A pinned variant's threads each keep to one core while awake. */
ikb_status pool_create(pool **out, const ikb_task *task, const variant *solver, ikb_error *error);
void pool_destroy(pool *self);

/* As ikb_solve(), and with the same answers whatever the number of threads. */
void pool_solve(pool *self, const ikb_batch *batch);
/* `count` clips that start in the rows from `opening.first` on, each on one thread. */
void pool_solve_clips(pool *self, ikb_clip opening, size_t count);

/* Around a timing: the first starts the threads, each on a core of its own, and the second stops
 * them from spinning under whatever is timed next. pool_solve() works without either. */
void pool_wake(pool *self);
void pool_rest(pool *self);

/* That of the calling thread, for what takes one problem at a time. */
ikb_solver *pool_solver(const pool *self);
/* Whether it was made for lists of solutions. */
bool pool_lists(const pool *self);
const ikb_method *pool_method(const pool *self);
/* Bytes are those of one thread; lane slots are summed over all. */
ikb_usage pool_usage(const pool *self);
/* The time that creating one thread's solver took. */
double pool_setup_ns(const pool *self);

#endif
