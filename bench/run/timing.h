/* The timed passes: throughput and single-query latency, with the variants interleaved. */
#ifndef IKBENCH_RUN_TIMING_H
#define IKBENCH_RUN_TIMING_H

#include "bench/run/worker.h"
#include "bench/store/results.h"

typedef struct timing_settings {
    int rounds;
    double slice; /* the seconds that a variant should fill in a round */
    bool compares_builds;
} timing_settings;

/* Fill in the first part: the variant, and what is known of its judged answers. */
typedef struct timed_variant {
    const variant *variant;
    worker *host;
    const bool *left_out; /* marks the faulty clips; may be NULL */
    bool has_answer_hash;
    uint64_t answer_hash;

    variant_timing timing; /* free it even after a failure */
    ikb_error untimed;     /* unless empty, why it has no time that counts */
} timed_variant;

/* Times every variant on `set`, which is at most a unit. Progress advances once for each variant
 * and round. */
ikb_status time_interleaved(timed_variant *variants, int count, const problem_set *set,
                            timing_settings settings, ikb_error *error);

#endif
