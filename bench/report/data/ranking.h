/* Who wins a scenario. Solve rate comes first, and speed counts only among comparable rates. A
 * winner is named only when the tests separate it from every other solver. */
#ifndef IKBENCH_REPORT_RANKING_H
#define IKBENCH_REPORT_RANKING_H

#include "bench/report/data/motion.h"
#include "bench/report/data/paired.h"

/* Rates are comparable within the first gap, or within the second if no test tells them apart. */
#define NEGLIGIBLE_RATE_GAP 0.001
#define LARGEST_RATE_GAP 0.01

/* What puts a solver behind the first of its league. */
typedef enum separation {
    NOT_SEPARATED,
    BEHIND_ON_QUALITY,
    BEHIND_ON_TIME,
    BEHIND_ON_MOTION,
    BEHIND_UNTESTED /* in this sample, which is unfinished or too small for any test */
} separation;

/* A solver, shown by one of its variants. */
typedef struct placing {
    variant_result *result;
    bool contends; /* its quality is comparable with the best of its league */
    /* Where a contender's motion is clearly worse than another's; otherwise NULL. */
    const motion_fault *fault;
    const variant_result *smoother;
    const paired_test *test; /* against the first of its league; NULL for that one */
    separation separation;
} placing;

typedef LIST(placing) placing_list;

typedef struct ranking {
    const scenario_result *scenario;
    criterion by;                   /* an error, where no solver can meet the goals */
    double problems, units;         /* the most that any variant has answered */
    placing_list leagues[LEAGUES];  /* best first */
    variant_result_list shown;      /* those of every league, in order */
    const variant_result *baseline; /* or NULL */
    paired_test_list tests;         /* against the baseline, or else the first of each league */
} ranking;

/* Also sets the variants' standings. `baseline` is a solver's label or spec, or NULL; it changes
 * `tests` alone. */
ranking rank_scenario(const scenario_result *scenario, const char *baseline);
const char *league_name(int league);
/* Whether tables and figures must say which league a solver is in. */
bool leagues_are_named(const ranking *ranks);
/* Those of a league that win or are tied. */
variant_result_list league_leaders(const ranking *ranks, int league);

#endif
