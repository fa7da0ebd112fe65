#include "bench/report/data/ranking.h"

#include <stdlib.h>

#include "bench/report/data/noise.h"
#include "bench/report/data/timings.h"
#include "bench/report/data/verdicts.h"
#include "bench/report/format.h"

const char *league_name(int league) {
    return league == SINGLE_SEARCH ? "Single search" : "With restarts";
}

bool league_has_winner(const ranking *ranks, int league) {
    placing_list list = ranks->leagues[league];
    return list.count > 0 && list.items[0].comparable &&
           (ranks->by_excess || list.items[0].result->quality.solved.value > 0);
}

bool time_was_tested(const placing *self) {
    return !isnan(self->time_ratio.low);
}

bool time_differs(const placing *self) {
    if (isnan(self->time_p)) {
        return self->time_ratio.low > 1 || self->time_ratio.high < 1;
    }
    return self->time_p < SIGNIFICANCE &&
           fabs(log(self->time_ratio.value)) > log1p(NEGLIGIBLE_TIME_GAP);
}

/* Higher is better. */
static double merit(const ranking *ranks, const variant_result *result) {
    return ranks->by_excess ? -result->quality.excess.p99 : result->quality.solved.value;
}

/* A variant that has answered more problems comes first, as an unfinished run may have both. */
static variant_result *best_of(const ranking *ranks, variant_result_list variants) {
    variant_result *best = variants.items[0];
    for (int i = 1; i < variants.count; i++) {
        variant_result *each = variants.items[i];
        double more = each->quality.problems - best->quality.problems;
        best = more > 0 || (more == 0 && merit(ranks, each) > merit(ranks, best)) ? each : best;
    }
    return best;
}

static bool comparable(const ranking *ranks, const variant_result *result,
                       const variant_result *best) {
    double gap = merit(ranks, best) - merit(ranks, result);
    if (result->quality.problems < best->quality.problems) {
        return false;
    }
    if (ranks->by_excess) {
        return gap <= ranks->scenario->stored.tol_pos;
    }
    if (result->quality.solved.value == 0) {
        return gap <= 0;
    }
    if (gap <= NEGLIGIBLE_RATE_GAP + 1e-12 || gap > LARGEST_RATE_GAP + 1e-12) {
        return gap < LARGEST_RATE_GAP;
    }
    discordance pair = verdicts_pair(result, best);
    return mcnemar_p(pair.only_first, pair.only_second) >= SIGNIFICANCE;
}

/* Threads buy speed for any solver, so fewer threads come first. Timings from another CPU, and
 * those of a pass that gave other answers than the judged ones, do not count. */
static int by_speed(const variant_result *a, const variant_result *b) {
    double a_ns = timed_with_the_rest(a) && a->timed_answers_match != 0 ? a->speed.ns.value : NAN;
    double b_ns = timed_with_the_rest(b) && b->timed_answers_match != 0 ? b->speed.ns.value : NAN;
    if (isnan(a_ns) != isnan(b_ns)) {
        return isnan(a_ns) ? 1 : -1;
    }
    if (a->variant.threads != b->variant.threads) {
        return a->variant.threads < b->variant.threads ? -1 : 1;
    }
    return (a_ns > b_ns) - (a_ns < b_ns);
}

static variant_result *fastest_comparable(const ranking *ranks, variant_result_list variants,
                                          const variant_result *best) {
    variant_result *fastest = NULL;
    for (int i = 0; i < variants.count; i++) {
        variant_result *each = variants.items[i];
        if ((!fastest || by_speed(each, fastest) < 0) && comparable(ranks, each, best)) {
            fastest = each;
        }
    }
    return fastest;
}

static variant_result *own_choice(const ranking *ranks, variant_result_list family) {
    variant_result *best = best_of(ranks, family);
    variant_result *fastest = fastest_comparable(ranks, family, best);
    return fastest ? fastest : best;
}

/* A slower build stands for the solver where only that one is comparable with the best. */
static placing unranked_placing(const ranking *ranks, variant_result_list family,
                                const variant_result *chosen, const variant_result *best) {
    const estimate unknown = {NAN, NAN, NAN};
    const variant_result *rival =
        comparable(ranks, chosen, best) ? chosen : fastest_comparable(ranks, family, best);
    return (placing){rival ? rival : chosen, rival != NULL, NAN, NAN, NAN, unknown, unknown, NAN};
}

static int by_standing(const void *left, const void *right, void *context) {
    const placing *a = left;
    const placing *b = right;
    if (a->comparable != b->comparable) {
        return a->comparable ? -1 : 1;
    }
    double lead = merit(context, a->result) - merit(context, b->result);
    int on_merit = (lead < 0) - (lead > 0);
    int on_speed = by_speed(a->result, b->result);
    int order = (a->comparable && on_speed != 0) || on_merit == 0 ? on_speed : on_merit;
    return order != 0 ? order : a->result->look - b->result->look;
}

typedef LIST(variant_result_list) family_list;

static family_list league_families(const scenario_result *scenario, int league) {
    arena *memory = scenario->run->memory;
    family_list families = {NEW(memory, variant_result_list, scenario->variants.count)};
    text_list names = {0};
    for (int i = 0; i < scenario->variants.count; i++) {
        variant_result *result = scenario->variants.items[i];
        if (result->restarts == (league == WITH_RESTARTS)) {
            int index = text_intern(memory, &names, result->family);
            APPEND(memory, families.items[index], result);
            families.count = names.count;
        }
    }
    return families;
}

static placing_list rank_league(ranking *ranks, int league) {
    arena *memory = ranks->scenario->run->memory;
    family_list families = league_families(ranks->scenario, league);
    variant_result_list chosen = {0};
    for (int i = 0; i < families.count; i++) {
        APPEND(memory, chosen, own_choice(ranks, families.items[i]));
    }
    placing_list list = {0};
    for (int i = 0; i < chosen.count; i++) {
        APPEND(memory, list,
               unranked_placing(ranks, families.items[i], chosen.items[i], best_of(ranks, chosen)));
    }
    if (list.count > 1) {
        qsort_r(list.items, (size_t)list.count, sizeof *list.items, by_standing, ranks);
    }
    return list;
}

/* Rounds of one number, in one run and on one machine, were taken together. */
static int pair_rounds(number_list pairs[2], const variant_result *over,
                       const variant_result *under) {
    for (int i = 0; over->speed.machine == under->speed.machine && i < over->speed.rounds.count;
         i++) {
        for (int k = 0; k < under->speed.rounds.count; k++) {
            if (over->speed.rounds.items[i].number == under->speed.rounds.items[k].number) {
                APPEND(over->run->memory, pairs[0], over->speed.rounds.items[i].ns);
                APPEND(over->run->memory, pairs[1], under->speed.rounds.items[k].ns);
            }
        }
    }
    return pairs[0].count;
}

/* A solver that was added later, or is from another run, shares no rounds with the first. */
static void test_time(placing *self, const variant_result *first) {
    const variant_result *result = self->result;
    number_list pairs[2] = {0};
    if (pair_rounds(pairs, result, first) < 2) {
        self->time_ratio = ratio_between_runs(&(bool){false}, &result->speed, &first->speed);
        return;
    }
    log_ratio time =
        paired_bootstrap(pairs[0].items, pairs[1].items, pairs[0].count, 1, AVERAGE_MEDIAN);
    self->time_ratio = ratio_interval(time);
    self->time_p = ratio_p(time);
    number_list over = timings_latencies(result);
    number_list under = timings_latencies(first);
    int shared = over.count < under.count ? over.count : under.count;
    self->latency_ratio = ratio_interval(paired_bootstrap(
        over.items, under.items, shared, result->scenario->stored.frames, AVERAGE_MEAN));
}

static void test_against(placing *self, const variant_result *first) {
    discordance pair = verdicts_pair(self->result, first);
    self->only_it = pair.only_first;
    self->only_first = pair.only_second;
    self->solved_p = mcnemar_p(pair.only_first, pair.only_second);
    if (timed_with_the_rest(self->result) && timed_with_the_rest(first)) {
        test_time(self, first);
    }
}

static void test_leagues(ranking *ranks) {
    arena *memory = ranks->scenario->run->memory;
    double *solved_p = NEW(memory, double, ranks->shown.count);
    double *time_p = NEW(memory, double, ranks->shown.count);
    LIST(placing *) tested = {0};
    for (int league = 0; league < LEAGUES; league++) {
        placing_list list = ranks->leagues[league];
        for (int i = 1; i < list.count; i++) {
            test_against(&list.items[i], list.items[0].result);
            solved_p[tested.count] = list.items[i].solved_p;
            time_p[tested.count] = list.items[i].time_p;
            APPEND(memory, tested, &list.items[i]);
        }
    }
    holm_adjust(solved_p, tested.count);
    holm_adjust(time_p, tested.count);
    for (int i = 0; i < tested.count; i++) {
        tested.items[i]->solved_p = solved_p[i];
        tested.items[i]->time_p = time_p[i];
    }
}

ranking rank_scenario(const scenario_result *scenario) {
    ranking ranks = {.scenario = scenario, .by_excess = scenario->variants.count > 0};
    for (int i = 0; i < scenario->variants.count; i++) {
        const quality_result *quality = &scenario->variants.items[i]->quality;
        ranks.by_excess = ranks.by_excess && quality->attainable == 0;
        ranks.problems = fmax(ranks.problems, quality->problems);
    }
    for (int league = 0; league < LEAGUES; league++) {
        placing_list list = ranks.leagues[league] = rank_league(&ranks, league);
        for (int i = 0; i < list.count; i++) {
            APPEND(scenario->run->memory, ranks.shown, (variant_result *)list.items[i].result);
        }
    }
    test_leagues(&ranks);
    return ranks;
}
