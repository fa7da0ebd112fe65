#include "bench/report/data/verdicts.h"

#include "bench/store/verdict_cursor.h"

static verdict_cursor verdicts_of(const variant_result *result) {
    return verdict_cursor_start(&result->run->store, result->variant.quality_from, 0);
}

/* Exact percentiles in two passes. Non-negative floats sort as their bits do, so the first pass
 * counts errors by their upper 16 bits, and the second counts by the lower 16 within the buckets
 * that hold the wanted ranks. */
enum { BUCKETS = 1 << 16, PERCENTILES = 4, INFINITE_BITS = 0x7F800000 };
enum { POSITION, ROTATION, EXCESS, ERROR_KINDS };

typedef struct error_counts {
    uint64_t total, upper[BUCKETS / 2];
    uint32_t bucket[PERCENTILES];
    uint64_t rank[PERCENTILES], lower[PERCENTILES][BUCKETS]; /* rank within the bucket, from 1 */
} error_counts;

static inline void count_error(error_counts *counts, float error, bool valid, bool second_pass) {
    uint32_t bits = INFINITE_BITS;
    if (valid && !isnan(error)) {
        error = error > 0 ? error : 0;
        memcpy(&bits, &error, sizeof bits);
    }
    if (!second_pass) {
        counts->total++;
        counts->upper[bits >> 16]++;
        return;
    }
    for (int i = 0; i < PERCENTILES; i++) {
        if (bits >> 16 == counts->bucket[i]) {
            counts->lower[i][bits & 0xFFFF]++;
        }
    }
}

static inline void count_errors(error_counts *counts, const stored_verdict *verdict,
                                bool second_pass) {
    bool valid = verdict->outcome != OUTCOME_INVALID && verdict->outcome != OUTCOME_CRASHED;
    count_error(&counts[POSITION], verdict->position_error, valid, second_pass);
    count_error(&counts[ROTATION], verdict->rotation_error, valid, second_pass);
    if (verdict_proved_unreachable(verdict)) {
        count_error(&counts[EXCESS], verdict->excess_error, valid, second_pass);
    }
}

/* The bucket that holds `rank`, which becomes the rank within it. */
static uint32_t find_rank(const uint64_t *buckets, uint32_t count, uint64_t *rank) {
    uint32_t index = 0;
    while (index + 1 < count && *rank > buckets[index]) {
        *rank -= buckets[index++];
    }
    return index;
}

static void choose_buckets(error_counts *counts) {
    static const uint64_t percents[PERCENTILES] = {50, 90, 99, 100};
    for (int i = 0; i < PERCENTILES; i++) {
        counts->rank[i] = (percents[i] * counts->total + 99) / 100;
        counts->bucket[i] = find_rank(counts->upper, BUCKETS / 2, &counts->rank[i]);
    }
}

static double float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A float has 7 bits of fraction in its upper half, and an exponent biased by 127. */
static uint32_t step_bucket(int index) {
    return (uint32_t)((127 - ERROR_OCTAVES) * 128 + index * 32);
}

double error_step(int index) {
    return float_of_bits(step_bucket(index) << 16);
}

static void summarise_errors(error_summary *summary, error_counts *counts) {
    double *percentiles[PERCENTILES] = {&summary->p50, &summary->p90, &summary->p99,
                                        &summary->worst};
    for (int i = 0; i < PERCENTILES; i++) {
        uint32_t lower = find_rank(counts->lower[i], BUCKETS, &counts->rank[i]);
        *percentiles[i] = counts->total ? float_of_bits(counts->bucket[i] << 16 | lower) : NAN;
    }
    uint64_t below = 0;
    uint32_t bucket = 0;
    for (int step = 0; counts->total > 0 && step < ERROR_STEPS; step++) {
        while (bucket < step_bucket(step)) {
            below += counts->upper[bucket++];
        }
        summary->share_below[step] = (float)((double)below / (double)counts->total);
    }
}

typedef struct tally {
    int64_t problems, outcomes[OUTCOME_COUNT], attainable, unknown, trapped_unknown;
    int64_t claims, false_successes, false_failures;
    int64_t counted, counted_solved, iterations, iterations_solved, searches;
} tally;

static inline void tally_add(tally *sum, const stored_verdict *verdict) {
    bool solved = verdict->outcome == OUTCOME_SOLVED;
    bool unknown = verdict_reachability_unknown(verdict);
    sum->problems++;
    sum->outcomes[verdict->outcome]++;
    sum->attainable += !verdict_proved_unreachable(verdict);
    sum->unknown += unknown;
    sum->trapped_unknown += unknown && (verdict->outcome == OUTCOME_LIMIT_TRAPPED ||
                                        verdict->outcome == OUTCOME_LOCAL_MINIMUM);
    if (verdict->outcome == OUTCOME_CRASHED) {
        return;
    }
    sum->claims += verdict->claimed <= 1;
    sum->false_successes += verdict->claimed == 1 && !solved;
    sum->false_failures += verdict->claimed == 0 && solved;
    if (verdict->iterations >= 0) {
        sum->counted++;
        sum->counted_solved += solved;
        sum->iterations += verdict->iterations;
        sum->iterations_solved += solved ? verdict->iterations : 0;
        sum->searches += verdict->searches;
    }
}

static double quotient(int64_t sum, int64_t count) {
    return count > 0 ? (double)sum / (double)count : NAN;
}

static void summarise_tally(quality_result *quality, const tally *sum) {
    int64_t at_limit = sum->outcomes[OUTCOME_LIMIT_TRAPPED];
    int64_t interior = sum->outcomes[OUTCOME_LOCAL_MINIMUM];
    int64_t claimable = sum->claims > 0 ? sum->problems : 0;
    quality->problems = (double)sum->problems;
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        quality->outcomes[i] = (double)sum->outcomes[i];
    }
    double solved = quality->outcomes[OUTCOME_SOLVED];
    quality->attainable = (double)sum->attainable;
    quality->unknown = (double)sum->unknown;
    quality->solved = wilson_interval(solved, quality->problems);
    quality->solved_attainable = wilson_interval(solved, quality->attainable);
    quality->local_minimum = wilson_interval((double)(at_limit + interior), quality->attainable);
    quality->at_limit_rate = quotient(at_limit, sum->attainable);
    quality->interior_rate = quotient(interior, sum->attainable);
    quality->local_minima_unknown = (double)sum->trapped_unknown;
    quality->wrong_claim =
        wilson_interval((double)(sum->false_successes + sum->false_failures), (double)claimable);
    quality->false_success_rate = quotient(sum->false_successes, claimable);
    quality->iterations_mean = quotient(sum->iterations_solved, sum->counted_solved);
    quality->iterations_mean_all = quotient(sum->iterations, sum->counted);
    quality->searches_mean = quotient(sum->searches, sum->counted);
}

void verdicts_summarise(quality_result *quality, const variant_result *result) {
    arena scratch = {0};
    error_counts *counts = NEW(&scratch, error_counts, ERROR_KINDS);
    tally sum = {0};
    for (verdict_cursor at = verdicts_of(result); verdict_cursor_next(&at);) {
        tally_add(&sum, &at.verdict);
        count_errors(counts, &at.verdict, false);
    }
    for (int kind = 0; kind < ERROR_KINDS; kind++) {
        choose_buckets(&counts[kind]);
    }
    for (verdict_cursor at = verdicts_of(result); verdict_cursor_next(&at);) {
        count_errors(counts, &at.verdict, true);
    }
    if (sum.problems > 0) {
        summarise_tally(quality, &sum);
        summarise_errors(&quality->position, &counts[POSITION]);
        summarise_errors(&quality->rotation, &counts[ROTATION]);
        summarise_errors(&quality->excess, &counts[EXCESS]);
    }
    arena_free(scratch);
}

const uint8_t *verdicts_first_outcomes(const variant_result *result, int count) {
    uint8_t *outcomes = NEW(result->run->memory, uint8_t, count);
    memset(outcomes, OUTCOME_COUNT, (size_t)count);
    verdict_cursor at = verdicts_of(result);
    while (verdict_cursor_next(&at) && at.problem < count) {
        outcomes[at.problem] = at.verdict.outcome;
    }
    verdict_cursor_end(&at);
    return outcomes;
}

discordance verdicts_pair(const variant_result *first, const variant_result *second) {
    discordance found = {0};
    if (same_answers(first, second)) {
        return found;
    }
    verdict_cursor a = verdicts_of(first);
    verdict_cursor b = verdicts_of(second);
    for (bool more = verdict_cursor_next(&a) && verdict_cursor_next(&b); more;) {
        if (a.problem != b.problem) {
            more = verdict_cursor_next(a.problem < b.problem ? &a : &b);
            continue;
        }
        bool a_solved = a.verdict.outcome == OUTCOME_SOLVED;
        bool b_solved = b.verdict.outcome == OUTCOME_SOLVED;
        found.only_first += a_solved && !b_solved;
        found.only_second += b_solved && !a_solved;
        more = verdict_cursor_next(&a) && verdict_cursor_next(&b);
    }
    verdict_cursor_end(&a);
    verdict_cursor_end(&b);
    return found;
}
