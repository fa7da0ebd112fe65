/* Throughput and latency. Timings of different machines are never pooled. */
#ifndef IKBENCH_REPORT_TIMINGS_H
#define IKBENCH_REPORT_TIMINGS_H

#include "bench/report/data/results.h"

/* Chooses the scenario's machine, and gives each variant its speed there, or failing that on the
 * first machine that timed it. */
void timings_read(scenario_result *of);
/* `machine` is one of the variant's run. A variant that is `untimed` has no times on any. */
speed_result timings_on(const variant_result *result, const stored_machine *machine);
/* False without latencies, and where a merged run's are those of a later shard. */
bool latencies_are_of_first_problems(const variant_result *result);
/* Nanoseconds for each of the first problems that it has answered, on the machine of the variant's
 * speed. NaN throughout a clip that could not be timed, as after a crash. */
number_list timings_latencies(const variant_result *result);

/* Whether the variant was timed on the kind of CPU on which its scenario's speeds are compared. */
bool timed_with_the_rest(const variant_result *result);
/* And whether it then gave the answers that were judged. */
bool time_counts(const variant_result *result);

#endif
