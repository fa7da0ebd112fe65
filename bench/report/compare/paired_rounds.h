/* Time ratios between two builds that `run --against` timed in the same rounds. A change in the
 * machine's speed falls on both turns of a round, and so leaves their ratio alone. */
#ifndef IKBENCH_REPORT_PAIRED_ROUNDS_H
#define IKBENCH_REPORT_PAIRED_ROUNDS_H

#include "bench/report/data/results.h"

typedef struct paired_times {
    double before_ns, after_ns; /* of the round whose ratio is the median */
    estimate ratio;             /* after over before; its ends are NaN with too few rounds */
} paired_times;

bool rounds_are_paired(const variant_result *before, const variant_result *after);
/* The interval of the median holds for all of `family` such ratios at once, given enough rounds. */
paired_times paired_rounds_compare(const speed_result *before, const speed_result *after,
                                   int family);

#endif
