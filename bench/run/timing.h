/* The timed passes: throughput and single-query latency, with the variants interleaved. */
#ifndef IKBENCH_RUN_TIMING_H
#define IKBENCH_RUN_TIMING_H

#include "bench/run/worker.h"
#include "bench/store/results.h"

typedef struct timing_settings {
    int rounds;
    double slice; /* the seconds that a variant should fill in a round */
} timing_settings;

/* Fill in `variant`, and what is known of its judged answers to the same problems. */
typedef struct timed_variant {
    const variant *variant;
    bool *left_out; /* marks the faulty clips; may be NULL */
    bool has_answer_hash;
    uint64_t answer_hash;

    variant_timing timing;  /* free it even after a failure */
    char fault[CAUSE_SIZE]; /* if not empty, why it could not be timed */
} timed_variant;

/* Times every timed_variant on `set`, which is at most a unit. Progress advances once for each
 * timed_variant and round. */
ikb_status time_interleaved(timed_variant *variants, int count, worker *host,
                            const problem_set *set, timing_settings settings, ikb_error *error);

#endif
