#include "bench/report/data/verdicts.h"

#include "bench/report/data/reach.h"
#include "bench/store/verdict_cursor.h"

static verdict_cursor verdicts_of(const variant_result *result) {
    return verdict_cursor_start(&result->run->store, result->variant.quality_from, 0);
}

/* Exact percentiles in two passes. Non-negative floats sort as their bits do, so the first pass
 * counts errors by their upper 16 bits, and the second counts by the lower 16 within the buckets
 * that hold the wanted ranks. */
enum { BUCKETS = 1 << 16, PERCENTILES = 4, INFINITE_BITS = 0x7F800000 };
enum { POSITION, ROTATION, EXCESS, MISS, CLEARANCE, ERROR_KINDS };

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

static inline bool is_valid(const stored_verdict *verdict) {
    return verdict->outcome != OUTCOME_INVALID && verdict->outcome != OUTCOME_CRASHED;
}

/* How many times its tolerance an answer's error is. */
static inline double miss_of(const scenario_result *set, const stored_verdict *verdict) {
    double position = verdict->position_error / position_tolerance(set);
    if (set->stored.tol_energy > 0) {
        return hypot(position, verdict->rotation_error / position_tolerance(set));
    }
    return fmax(position, verdict->rotation_error / set->stored.tol_rot);
}

static inline void count_errors(error_counts *counts, const scenario_result *set,
                                const verdict_cursor *at, bool second_pass) {
    const stored_verdict *verdict = &at->verdict;
    bool valid = is_valid(verdict);
    count_error(&counts[MISS], (float)miss_of(set, verdict), valid, second_pass);
    count_error(&counts[POSITION], verdict->position_error, valid, second_pass);
    count_error(&counts[ROTATION], verdict->rotation_error, valid, second_pass);
    if (verdict_proved_unreachable(verdict)) {
        count_error(&counts[EXCESS], verdict->excess_error, valid, second_pass);
    }
    if (at->clearances && verdict->outcome == OUTCOME_SOLVED) {
        count_error(&counts[CLEARANCE], verdict_cursor_clearance(at), true, second_pass);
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

/* The figures that carry intervals, each a ratio of two counts. */
enum { SOLVED, SOLVED_ATTAINABLE, TRAPPED, INVALID, COLLIDING, WRONG_CLAIM, ITERATIONS, RATIOS };

typedef struct tally {
    int64_t span, unit;                  /* of evidence: its size, and which one is being read */
    int64_t over[RATIOS], under[RATIOS]; /* in that unit */
    ratio_sums ratios[RATIOS];           /* of those before it */
    int64_t problems, outcomes[OUTCOME_COUNT], at_limit, unknown, trapped_unknown;
    int64_t claims, false_successes, counted, iterations, searches;
} tally;

static void close_unit(tally *sum) {
    for (int i = 0; i < RATIOS; i++) {
        ratio_add(&sum->ratios[i], (double)sum->over[i], (double)sum->under[i]);
        sum->over[i] = sum->under[i] = 0;
    }
}

static inline void count_if(tally *sum, int ratio, bool counts, int64_t amount) {
    sum->over[ratio] += counts ? amount : 0;
    sum->under[ratio] += counts;
}

static inline void tally_add(tally *sum, int64_t problem, const stored_verdict *verdict) {
    if (problem / sum->span != sum->unit) {
        close_unit(sum);
        sum->unit = problem / sum->span;
    }
    bool solved = verdict->outcome == OUTCOME_SOLVED;
    bool answered = verdict->outcome != OUTCOME_CRASHED;
    bool at_limit = verdict->outcome == OUTCOME_LIMIT_TRAPPED;
    bool trapped = at_limit || verdict->outcome == OUTCOME_LOCAL_MINIMUM;
    bool attainable = !verdict_proved_unreachable(verdict);
    bool unknown = attainable && verdict_reachability_unknown(verdict);
    bool reachable = attainable && !unknown;
    bool claims = answered && verdict->claimed <= 1;
    bool counted = answered && verdict->iterations >= 0;
    count_if(sum, SOLVED, true, solved);
    count_if(sum, SOLVED_ATTAINABLE, attainable, solved);
    count_if(sum, TRAPPED, reachable, trapped);
    count_if(sum, INVALID, true, verdict->outcome == OUTCOME_INVALID);
    count_if(sum, COLLIDING, true, verdict->outcome == OUTCOME_COLLIDING);
    count_if(sum, WRONG_CLAIM, true, claims && verdict->claimed != solved);
    count_if(sum, ITERATIONS, counted && solved, verdict->iterations);
    sum->problems++;
    sum->outcomes[verdict->outcome]++;
    sum->at_limit += reachable && at_limit;
    sum->unknown += unknown;
    sum->trapped_unknown += unknown && trapped;
    sum->claims += claims;
    sum->false_successes += claims && verdict->claimed && !solved;
    sum->counted += counted;
    sum->iterations += counted ? verdict->iterations : 0;
    sum->searches += counted ? verdict->searches : 0;
}

static double quotient(int64_t sum, int64_t count) {
    return count > 0 ? (double)sum / (double)count : NAN;
}

static estimate share_of(const tally *sum, int ratio) {
    return unit_share_interval(sum->ratios[ratio], sum->span);
}

static void summarise_tally(quality_result *quality, const tally *sum) {
    int64_t reachable = (int64_t)sum->ratios[TRAPPED].under;
    quality->problems = (double)sum->problems;
    for (int i = 0; i < OUTCOME_COUNT; i++) {
        quality->outcomes[i] = (double)sum->outcomes[i];
    }
    quality->units = sum->ratios[SOLVED].units;
    quality->attainable = sum->ratios[SOLVED_ATTAINABLE].under;
    quality->reachable = (double)reachable;
    quality->unknown = (double)sum->unknown;
    quality->solved = share_of(sum, SOLVED);
    quality->solved_attainable = share_of(sum, SOLVED_ATTAINABLE);
    quality->invalid = share_of(sum, INVALID);
    quality->local_minimum = share_of(sum, TRAPPED);
    quality->at_limit_rate = quotient(sum->at_limit, reachable);
    quality->interior_rate =
        quotient((int64_t)sum->ratios[TRAPPED].over - sum->at_limit, reachable);
    quality->local_minima_unknown = (double)sum->trapped_unknown;
    quality->wrong_claim = sum->claims > 0 ? share_of(sum, WRONG_CLAIM) : (estimate){NAN, NAN, NAN};
    quality->false_success_rate =
        quotient(sum->false_successes, sum->claims > 0 ? sum->problems : 0);
    quality->iterations = mean_interval(sum->ratios[ITERATIONS]);
    quality->iterations_mean_all = quotient(sum->iterations, sum->counted);
    quality->searches_mean = quotient(sum->searches, sum->counted);
}

void verdicts_summarise(quality_result *quality, const variant_result *result) {
    arena scratch = {0};
    error_counts *counts = NEW(&scratch, error_counts, ERROR_KINDS);
    tally sum = {.span = scenario_unit_span(result->scenario)};
    double least_clearance = NAN;
    for (verdict_cursor at = verdicts_of(result); verdict_cursor_next(&at);) {
        tally_add(&sum, at.problem, &at.verdict);
        count_errors(counts, result->scenario, &at, false);
        if (at.clearances &&
            (at.verdict.outcome == OUTCOME_SOLVED || at.verdict.outcome == OUTCOME_COLLIDING)) {
            least_clearance = fmin(least_clearance, verdict_cursor_clearance(&at));
        }
    }
    for (int kind = 0; kind < ERROR_KINDS; kind++) {
        choose_buckets(&counts[kind]);
    }
    for (verdict_cursor at = verdicts_of(result); verdict_cursor_next(&at);) {
        count_errors(counts, result->scenario, &at, true);
    }
    if (sum.problems > 0) {
        close_unit(&sum);
        summarise_tally(quality, &sum);
        summarise_errors(&quality->position, &counts[POSITION]);
        summarise_errors(&quality->rotation, &counts[ROTATION]);
        summarise_errors(&quality->excess, &counts[EXCESS]);
        summarise_errors(&quality->miss, &counts[MISS]);
        error_summary clearance;
        summarise_errors(&clearance, &counts[CLEARANCE]);
        quality->clearance_p50 = clearance.p50;
        quality->clearance_min = least_clearance;
        quality->colliding = result->scenario->stored.collision_model ? share_of(&sum, COLLIDING)
                                                                      : (estimate){NAN, NAN, NAN};
    }
    if (scenario_is_undiagnosed(result->scenario)) {
        quality->local_minimum = (estimate){NAN, NAN, NAN};
        quality->at_limit_rate = quality->interior_rate = quality->local_minima_unknown = NAN;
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

/* In tolerances. */
static double error_of(const scenario_result *set, const stored_verdict *verdict, criterion by) {
    double error =
        by == BY_EXCESS ? verdict->excess_error / position_tolerance(set) : miss_of(set, verdict);
    return is_valid(verdict) && !isnan(error) ? error : INFINITY;
}

static bool does_better(const scenario_result *set, const stored_verdict *one,
                        const stored_verdict *other, criterion by) {
    return by == BY_SOLVING ? one->outcome == OUTCOME_SOLVED && other->outcome != OUTCOME_SOLVED
                            : error_of(set, one, by) + 1 < error_of(set, other, by);
}

discordance verdicts_pair_by(const variant_result *first, const variant_result *second,
                             criterion by) {
    discordance found = {.p = 1};
    if (same_answers(first, second)) {
        return found;
    }
    int64_t span = scenario_unit_span(first->scenario);
    int64_t unit = 0;
    double lead = 0; /* of the first, in that unit */
    paired_sums leads = {0};
    verdict_cursor a = verdicts_of(first);
    verdict_cursor b = verdicts_of(second);
    for (bool more = verdict_cursor_next(&a) && verdict_cursor_next(&b); more;) {
        if (a.problem != b.problem) {
            more = verdict_cursor_next(a.problem < b.problem ? &a : &b);
            continue;
        }
        if (a.problem / span != unit) {
            paired_add(&leads, lead);
            lead = 0;
            unit = a.problem / span;
        }
        int a_better = does_better(first->scenario, &a.verdict, &b.verdict, by);
        int b_better = does_better(first->scenario, &b.verdict, &a.verdict, by);
        found.only_first += a_better;
        found.only_second += b_better;
        lead += a_better - b_better;
        more = verdict_cursor_next(&a) && verdict_cursor_next(&b);
    }
    verdict_cursor_end(&a);
    verdict_cursor_end(&b);
    paired_add(&leads, lead);
    found.p = paired_p(leads);
    return found;
}
