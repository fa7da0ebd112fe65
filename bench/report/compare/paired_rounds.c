#include "bench/report/compare/paired_rounds.h"

typedef struct round_pair {
    double ratio, before_ns, after_ns;
} round_pair;

bool rounds_are_paired(const variant_result *before, const variant_result *after) {
    return before->variant.pairing && before->variant.pairing == after->variant.pairing &&
           same_build(before, after);
}

static int by_ratio(const void *one, const void *other) {
    double first = ((const round_pair *)one)->ratio;
    double second = ((const round_pair *)other)->ratio;
    return (first > second) - (first < second);
}

/* The sign test's interval: how many of the sorted ratios lie beyond each end. It assumes nothing
 * of the noise, which comes in bursts. Where even the extremes fall short of the family's level,
 * they serve if they reach the usual one, and otherwise this gives -1. */
static int ratios_left_out(int count, int family) {
    int left_out = mcnemar_p(0, count) <= SIGNIFICANCE ? 0 : -1;
    while (left_out >= 0 &&
           mcnemar_p(left_out + 1, count - left_out - 1) <= SIGNIFICANCE / family) {
        left_out++;
    }
    return left_out;
}

paired_times paired_rounds_compare(const speed_result *before, const speed_result *after,
                                   int family) {
    LIST(round_pair) pairs = {0};
    for (int i = 0, k = 0; i < before->rounds.count && k < after->rounds.count;) {
        const stored_round *first = &before->rounds.items[i];
        const stored_round *second = &after->rounds.items[k];
        if (first->number == second->number) {
            APPEND(NULL, pairs,
                   (round_pair){second->fastest_ns / first->fastest_ns, first->fastest_ns,
                                second->fastest_ns});
        }
        i += first->number <= second->number;
        k += second->number <= first->number;
    }
    paired_times found = {NAN, NAN, {NAN, NAN, NAN}};
    if (pairs.count > 0) {
        qsort(pairs.items, (size_t)pairs.count, sizeof *pairs.items, by_ratio);
        round_pair median = pairs.items[(pairs.count - 1) / 2];
        int left_out = ratios_left_out(pairs.count, family);
        found = (paired_times){median.before_ns, median.after_ns, {median.ratio, NAN, NAN}};
        if (left_out >= 0) {
            found.ratio.low = pairs.items[left_out].ratio;
            found.ratio.high = pairs.items[pairs.count - 1 - left_out].ratio;
        }
    }
    free(pairs.items);
    return found;
}
