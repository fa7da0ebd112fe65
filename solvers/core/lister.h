/* Makes lists of solutions with any solver: by its `solve_lists` or its `solve_all` where it has
 * one for the task, and otherwise by restarts. */
#ifndef IKBENCH_CORE_LISTER_H
#define IKBENCH_CORE_LISTER_H

#include <ikbench/plugin.h>

enum { MOST_LISTED_SOLUTIONS = 4096, MOST_LIST_SEARCHES = 100001 };

typedef struct lister lister;

/* How many searches each list gets. Leaves the options at those of a single search. */
ikb_status lister_take_restarts(int *searches, ikb_options *options,
                                const ikb_solver_config *config, ikb_error *error);
/* On success the lister owns `inner`. */
ikb_status lister_create(lister **out, ikb_solver *inner, size_t most_solutions, int searches,
                         ikb_error *error);
void lister_destroy(lister *self);

/* Refuses a batch that does not suit, as every one does if `self` is NULL. */
ikb_status lister_solve(lister *self, const ikb_batch *batch, ikb_error *error);
/* As ikb_method.solve_all. */
int lister_solve_one(lister *self, const ikb_problem *problem, double *answers, int capacity);
ikb_usage lister_usage(const lister *self);

#endif
