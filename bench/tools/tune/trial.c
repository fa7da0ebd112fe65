#include "bench/tools/tune/trial.h"

#include "bench/report/format.h"
#include "bench/report/statistics.h"

double least_rate(double rate, double units) {
    return wilson_interval(rate * units, units).low;
}

double rate_to_show(double rate, size_t problems, double units) {
    double count = (double)problems;
    double solved = floor(rate * count);
    while (solved < count && least_rate(solved / count, units) < rate) {
        solved++;
    }
    return problems > 0 ? solved / count : 1;
}

const char *aim_text(const aim *goal, arena *memory) {
    return goal->within_ns > 0 ? formatted(memory, "most accurate within %s a solve",
                                           quantity_text(memory, QUANTITY_TIME, goal->within_ns))
                               : formatted(memory, "fastest at %g%% solved", 100 * goal->rate);
}

double trial_rate(const trial *self) {
    return self->problems > 0 ? (double)self->solved / (double)self->problems : 0;
}

bool trial_meets(const trial *self, const aim *goal) {
    return self->is_complete && (goal->within_ns > 0 ? self->ns <= goal->within_ns
                                                     : trial_rate(self) >= goal->sample_rate);
}

static int standing(const trial *self, const aim *goal) {
    return !self->failure + self->is_complete + trial_meets(self, goal);
}

/* Accuracy comes first until a rate is met, and once a time is. */
static bool accuracy_decides(const trial *self, const aim *goal) {
    return trial_meets(self, goal) == (goal->within_ns > 0);
}

bool trial_is_better(const trial *one, const trial *other, const aim *goal) {
    if (standing(one, goal) != standing(other, goal)) {
        return standing(one, goal) > standing(other, goal);
    }
    if (accuracy_decides(one, goal) && trial_rate(one) != trial_rate(other)) {
        return trial_rate(one) > trial_rate(other);
    }
    if (accuracy_decides(one, goal) && goal->within_ns > 0 && one->miss != other->miss) {
        return one->miss < other->miss;
    }
    return one->ns < other->ns;
}

bool trial_matches(const trial *one, const trial *best, const aim *goal) {
    trial slower = *best;
    slower.ns *= SAME_TIME;
    return standing(one, goal) >= standing(best, goal) && !trial_is_better(&slower, one, goal);
}

void trial_rank(trial_list *ranked, arena *memory, trial *added, const aim *goal) {
    APPEND(memory, *ranked, added);
    int at = ranked->count - 1;
    for (; at > 0 && trial_is_better(added, ranked->items[at - 1], goal); at--) {
        ranked->items[at] = ranked->items[at - 1];
    }
    ranked->items[at] = added;
}

double rounds_median(const double rounds[TRIAL_ROUNDS]) {
    double sorted[TRIAL_ROUNDS];
    memcpy(sorted, rounds, sizeof sorted);
    sort_numbers(sorted, TRIAL_ROUNDS);
    return sorted_median(sorted, TRIAL_ROUNDS);
}
