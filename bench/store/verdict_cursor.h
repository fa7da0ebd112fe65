/* Streams a variant's verdicts, a unit at a time, so that memory does not grow with their number.
 * A reader does not see the units that a running run adds after store_read(). */
#ifndef IKBENCH_STORE_VERDICT_CURSOR_H
#define IKBENCH_STORE_VERDICT_CURSOR_H

#include <string.h>

#include "bench/judge/outcome.h"
#include "bench/store/records.h"
#include "bench/store/store.h"
#include "scenarios/loader/problems.h"

static inline bool verdict_proved_unreachable(const stored_verdict *of) {
    return of->reachability == REACH_UNREACHABLE || of->outcome == OUTCOME_UNREACHABLE;
}

static inline bool verdict_reachability_unknown(const stored_verdict *of) {
    return of->reachability == REACH_UNKNOWN;
}

typedef struct verdict_cursor {
    int64_t problem;
    stored_verdict verdict; /* its outcome and reachability are in range */

    struct sql_rows *units;
    const char *next;       /* not aligned */
    const char *clearances; /* of this unit, or NULL */
    int64_t first;
    int64_t left; /* in this unit */
} verdict_cursor;

/* Stands before the first stored verdict from problem `first` on. */
verdict_cursor verdict_cursor_start(store *from, int64_t variant_id, int64_t first);
/* For leaving early. Harmless after the last verdict. */
void verdict_cursor_end(verdict_cursor *at);

/* For the function below. */
bool verdict_cursor_next_unit(verdict_cursor *at);

/* Moves on, in the order of the problems. Ends the cursor when it returns false. */
static inline bool verdict_cursor_next(verdict_cursor *at) {
    if (at->left == 0 && !verdict_cursor_next_unit(at)) {
        return false;
    }
    memcpy(&at->verdict, at->next, sizeof at->verdict);
    at->next += sizeof at->verdict;
    at->left--;
    at->problem++;
    return true;
}

/* Of the verdict that it stands at. NaN where the scenario has no collisions. */
static inline float verdict_cursor_clearance(const verdict_cursor *at) {
    float clearance = NAN;
    if (at->clearances) {
        memcpy(&clearance, at->clearances + (size_t)(at->problem - at->first) * sizeof clearance,
               sizeof clearance);
    }
    return clearance;
}

#endif
