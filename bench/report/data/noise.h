/* Time ratios between runs, whose rounds were not taken together.
 *
 * The spread of a run's rounds says little here: a whole run can be evenly slow because something
 * else shared its core. But disturbance only ever adds time, so each run is taken at its fastest
 * batch, and the interval says how much slower than undisturbed either might still have been. */
#ifndef IKBENCH_REPORT_NOISE_H
#define IKBENCH_REPORT_NOISE_H

#include "bench/report/data/results.h"

/* Per solve. NaN if never timed. */
double fastest_batch(const speed_result *speed);
/* The interval's ends are NaN unless both have three rounds. `disturbed` is set if the core-speed
 * probe shows that one machine ran at two speeds. */
estimate ratio_between_runs(bool *disturbed, const speed_result *over, const speed_result *under);

#endif
