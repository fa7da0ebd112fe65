/* The figures that come from verdicts. Memory does not grow with their number. */
#ifndef IKBENCH_REPORT_VERDICTS_H
#define IKBENCH_REPORT_VERDICTS_H

#include "bench/report/data/results.h"

/* The error at a step of error_summary.share_below. */
double error_step(int index);

/* Leaves `quality` zeroed if the variant has no answers. */
void verdicts_summarise(quality_result *quality, const variant_result *result);

/* The outcomes of problems 0 to count - 1, with OUTCOME_COUNT for one that has no answer yet. */
const uint8_t *verdicts_first_outcomes(const variant_result *result, int count);

/* What makes one answer better than another: that it alone is solved, or an error that is smaller
 * by more than the tolerance. That is the error beyond the least possible, or quality_result.miss.
 */
typedef enum criterion { BY_SOLVING, BY_EXCESS, BY_MISS } criterion;

typedef struct discordance {
    double only_first, only_second; /* problems on which that one did better */
    double p;                       /* of the paired test over units of evidence */
} discordance;

/* Over the problems that both have answered. */
discordance verdicts_pair_by(const variant_result *first, const variant_result *second,
                             criterion by);

static inline discordance verdicts_pair(const variant_result *first, const variant_result *second) {
    return verdicts_pair_by(first, second, BY_SOLVING);
}

static inline bool same_answers(const variant_result *a, const variant_result *b) {
    return a->run == b->run && a->variant.quality_from == b->variant.quality_from;
}

#endif
