/* Problems like a scenario's but from another seed, with a worker to solve them and a judge. */
#ifndef IKBENCH_TUNE_TESTBED_H
#define IKBENCH_TUNE_TESTBED_H

#include "bench/run/worker.h"
#include "bench/tools/tune/tuning.h"

typedef struct testbed {
    tuning *owner;
    scenario *scenario;
    problem_set set;
    size_t clips;
    size_t attainable; /* the problems not proved unreachable */
    worker host;
} testbed;

/* Each `draw` gives a seed of its own. `count` is cut to a unit. Close it even after a failure. */
ikb_status testbed_open(testbed *self, tuning *owner, int draw, size_t count, double timeout,
                        ikb_error *error);
void testbed_close(testbed *self);
/* The independent problems or clips that can be solved. Windows of a recording count as one. */
double testbed_units(const testbed *self);
/* False where the targets come from a table or a recording, which no seed changes. */
ikb_status testbed_is_fresh(bool *is_fresh, const testbed *self, ikb_error *error);

/* Enters a trial in the owner's log. */
trial *testbed_enter(testbed *self, variant tried, const char *solver, const char *stage);

/* Solves, judges and times. It gives up early on a trial that cannot beat `leader`, which may be
 * NULL. A solver that refuses, crashes or hangs is no error, but the trial's `failure`. */
ikb_status testbed_try(testbed *self, trial *tried, const trial *leader, ikb_error *error);
/* Times trials again in interleaved rounds, and makes `ns`, a guess until then, the median. */
ikb_status testbed_time(testbed *self, trial_list timed, ikb_error *error);

#endif
