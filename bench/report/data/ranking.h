/* Who wins a scenario. Solve rate comes first, and speed counts only among comparable rates. */
#ifndef IKBENCH_REPORT_RANKING_H
#define IKBENCH_REPORT_RANKING_H

#include "bench/report/data/results.h"

/* Rates are comparable within the first gap, or within the second if no test tells them apart. */
#define NEGLIGIBLE_RATE_GAP 0.001
#define LARGEST_RATE_GAP 0.01
/* Where code and data happen to lie in memory moves a time by this much, in every round alike. */
#define NEGLIGIBLE_TIME_GAP 0.03

/* A solver, shown by one of its variants. */
typedef struct placing {
    const variant_result *result;
    bool comparable; /* its quality is comparable with the best of its league */
    /* Against the first of its league. The p-values are adjusted over the scenario. */
    double only_it, only_first, solved_p;
    estimate time_ratio, latency_ratio;
    double time_p;
} placing;

typedef LIST(placing) placing_list;

enum { SINGLE_SEARCH, WITH_RESTARTS, LEAGUES };

typedef struct ranking {
    const scenario_result *scenario;
    bool by_excess;                /* every target is unreachable */
    double problems;               /* the most that any variant has answered */
    placing_list leagues[LEAGUES]; /* best first */
    variant_result_list shown;     /* those of both leagues, in order */
} ranking;

ranking rank_scenario(const scenario_result *scenario);
bool league_has_winner(const ranking *ranks, int league);
const char *league_name(int league);
bool time_was_tested(const placing *self);
/* Whether its time is detectably different from that of the first of its league. */
bool time_differs(const placing *self);

#endif
