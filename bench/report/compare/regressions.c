/* These figures repeat exactly, but a harmless change of rounding sends some searches another way.
 * So a count must rise beyond chance, tested problem by problem or clip by clip, and the others by
 * a stated margin. */
#include "bench/report/compare/regressions.h"

#include "bench/report/format.h"
#include "bench/store/verdict_cursor.h"

static const double ITERATION_MARGIN = 0.02;
/* No test can tell a fall of the solve rate from chance on fewer units, so it then has a margin. */
enum { LEAST_TESTED_UNITS = 6 };
static const double RATE_MARGIN = 0.01;
static const double MOTION_MARGIN = 0.1;
/* Rises of a motion figure below these are not seen: a share, and then a unit of any other. */
static const double LEAST_SHARE = 0.001;
static const double LEAST_AMOUNT = 0.1;
/* A figure that should be high is worse when it falls by this factor, from more than rounding. */
static const double LEAST_FALL = 2;
static const double LEAST_MANIPULABILITY = 1e-6;

typedef enum counted_kind { ITERATIONS, FALSE_CLAIMS, FAULTS, COUNTED_KINDS } counted_kind;

/* One count in both runs, and how it changed from clip to clip. */
typedef struct paired_count {
    double before, after;
    double clip_rise, rise_squares;
} paired_count;

typedef struct paired_counts {
    paired_count of[COUNTED_KINDS];
    double problems, clips;
} paired_counts;

static double count_of(const stored_verdict *verdict, counted_kind kind) {
    switch (kind) {
    case ITERATIONS:
        return verdict->iterations;
    case FALSE_CLAIMS:
        return verdict->claimed == 1 && verdict->outcome != OUTCOME_SOLVED;
    default:
        return verdict->outcome == OUTCOME_INVALID || verdict->outcome == OUTCOME_CRASHED;
    }
}

static void add_pair(paired_counts *sums, const stored_verdict *before, const stored_verdict *after,
                     bool ends_clip) {
    for (counted_kind kind = 0; kind < COUNTED_KINDS; kind++) {
        paired_count *count = &sums->of[kind];
        count->before += count_of(before, kind);
        count->after += count_of(after, kind);
        count->clip_rise += count_of(after, kind) - count_of(before, kind);
        if (ends_clip) {
            count->rise_squares += count->clip_rise * count->clip_rise;
            count->clip_rise = 0;
        }
    }
    sums->problems++;
    sums->clips += ends_clip;
}

static verdict_cursor cursor_of(const variant_result *result) {
    return verdict_cursor_start(&result->run->store, result->variant.quality_from, 0);
}

static paired_counts count_pairs(const change *self) {
    paired_counts sums = {0};
    verdict_cursor before = cursor_of(self->before);
    verdict_cursor after = cursor_of(self->after);
    bool more = verdict_cursor_next(&before) && verdict_cursor_next(&after);
    while (more) {
        int64_t lead = before.problem - after.problem;
        if (lead == 0) {
            add_pair(&sums, &before.verdict, &after.verdict,
                     (before.problem + 1) % scenario_unit_span(self->before->scenario) == 0);
        }
        more =
            (lead > 0 || verdict_cursor_next(&before)) && (lead < 0 || verdict_cursor_next(&after));
    }
    verdict_cursor_end(&before);
    verdict_cursor_end(&after);
    return sums;
}

/* Student's paired test. One clip or recording has no spread to test against, so its rise stands.
 */
static bool rose_beyond_chance(const paired_count *count, double clips, double level) {
    double mean = (count->after - count->before) / clips;
    double variance = (count->rise_squares - clips * mean * mean) / (clips - 1);
    return mean > 0 &&
           (!(variance > 0) || student_p(mean / sqrt(variance / clips), clips - 1) < level);
}

static void add_regression(change *self, const char *what, quantity kind, double before,
                           double after, const char *unit) {
    arena *memory = self->before->run->memory;
    APPEND(memory, self->regressions,
           formatted(memory, "%s %s%s%s against %s", what, quantity_text(memory, kind, after),
                     *unit ? " " : "", unit, quantity_text(memory, kind, before)));
}

static void compare_counts(change *self, double level) {
    paired_counts sums = count_pairs(self);
    const paired_count *iterations = &sums.of[ITERATIONS];
    self->iterations_before = iterations->before / sums.problems;
    self->iterations_after = iterations->after / sums.problems;
    /* More iterations are the price of solving more. */
    if (!change_is_better(self) &&
        iterations->after > (1 + ITERATION_MARGIN) * iterations->before &&
        rose_beyond_chance(iterations, sums.clips, level)) {
        add_regression(self, "it takes", QUANTITY_NUMBER, self->iterations_before,
                       self->iterations_after, "iterations");
    }
    static const char *const wording[] = {[FALSE_CLAIMS] = "it falsely claims to have solved",
                                          [FAULTS] = "it now crashes or gives invalid answers on"};
    for (counted_kind kind = FALSE_CLAIMS; kind <= FAULTS; kind++) {
        const paired_count *count = &sums.of[kind];
        bool is_new = kind == FAULTS && count->before == 0 && count->after > 0;
        if (is_new || rose_beyond_chance(count, sums.clips, level)) {
            add_regression(self, wording[kind], QUANTITY_RATE, count->before / sums.problems,
                           count->after / sums.problems, "");
        }
    }
}

static double motion_value(const results *run, const variant_result *result, const char *name) {
    for (int i = 0; i < run->motion.count; i++) {
        if (strcmp(run->motion.items[i].name, name) == 0) {
            return result->motion[i];
        }
    }
    return NAN;
}

static void compare_motion(change *self, const comparison *all) {
    const results *baseline = &all->runs[0];
    for (int i = 0; i < baseline->motion.count; i++) {
        const motion_column *figure = &baseline->motion.items[i];
        double before = self->before->motion[i];
        double after = motion_value(&all->runs[self->run], self->after, figure->name);
        bool is_share = strncmp(figure->unit, "share", 5) == 0;
        bool is_worse =
            strncmp(figure->name, "least_", strlen("least_")) == 0
                ? before > LEAST_FALL * after && before > LEAST_MANIPULABILITY
                : after > (1 + MOTION_MARGIN) * before + (is_share ? LEAST_SHARE : LEAST_AMOUNT);
        if (is_worse) {
            add_regression(self, formatted(all->memory, "its %s is", figure->name),
                           is_share ? QUANTITY_RATE : QUANTITY_NUMBER, before, after,
                           is_share ? "" : figure->unit);
        }
    }
}

void regressions_find(comparison *self) {
    double level = SIGNIFICANCE / (COUNTED_KINDS * self->changes.count);
    for (int i = 0; i < self->changes.count; i++) {
        change *each = &self->changes.items[i];
        double before = each->before->quality.solved.value;
        double after = each->after->quality.solved.value;
        const scenario_result *posed = each->before->scenario;
        double units = posed->stored.problems / (double)scenario_unit_span(posed);
        if (units < LEAST_TESTED_UNITS ? after < before - RATE_MARGIN
                                       : each->solved_p < SIGNIFICANCE && after < before) {
            add_regression(each, "it solves", QUANTITY_RATE, before, after, "");
        }
        compare_counts(each, level);
        compare_motion(each, self);
        if (each->after->variant.untimed && !each->before->variant.untimed) {
            APPEND(self->memory, each->regressions, each->after->variant.untimed);
        }
    }
}
