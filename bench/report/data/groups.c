#include "bench/report/data/groups.h"

#include "bench/store/verdict_cursor.h"

typedef struct group_tally {
    ratio_sums solved;
    int64_t unit; /* of evidence, that is still open */
    double unit_solved, unit_problems;
    double colliding, iterations, counted;
} group_tally;

static void close_unit(group_tally *sum) {
    ratio_add(&sum->solved, sum->unit_solved, sum->unit_problems);
    sum->unit_solved = sum->unit_problems = 0;
}

static void add_verdict(group_tally *sum, int64_t unit, const stored_verdict *verdict) {
    if (unit != sum->unit) {
        close_unit(sum);
        sum->unit = unit;
    }
    bool solved = verdict->outcome == OUTCOME_SOLVED;
    sum->unit_problems++;
    sum->unit_solved += solved;
    sum->colliding += verdict->outcome == OUTCOME_COLLIDING;
    if (solved && verdict->iterations >= 0) {
        sum->counted++;
        sum->iterations += verdict->iterations;
    }
}

const group_result *results_by_group(const variant_result *result) {
    const scenario_result *set = result->scenario;
    const stored_groups *groups = &set->groups;
    arena *memory = result->run->memory;
    group_tally *sums = NEW(memory, group_tally, groups->names.count);
    int64_t span = scenario_unit_span(set);
    verdict_cursor at = verdict_cursor_start(&result->run->store, result->variant.quality_from, 0);
    while (groups->of_scene.count > 0 && verdict_cursor_next(&at)) {
        int64_t scene = at.problem / set->stored.frames % groups->of_scene.count;
        add_verdict(&sums[groups->of_scene.items[scene]], at.problem / span, &at.verdict);
    }
    verdict_cursor_end(&at);
    group_result *found = NEW(memory, group_result, groups->names.count);
    for (int i = 0; i < groups->names.count; i++) {
        group_tally *sum = &sums[i];
        close_unit(sum);
        found[i] = (group_result){sum->solved.under, sum->colliding,
                                  sum->counted > 0 ? sum->iterations / sum->counted : NAN,
                                  unit_share_interval(sum->solved, span)};
    }
    return found;
}
