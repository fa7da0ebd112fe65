#include "bench/store/verdict_cursor.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/text.h"
#include "bench/store/sql.h"

verdict_cursor verdict_cursor_start(store *from, int64_t variant_id, int64_t first) {
    verdict_cursor at = {.problem = first - 1, .units = NEW(NULL, sql_rows, 1)};
    /* The + keeps SQLite on the index of (variant, first). */
    *at.units = sql_query(
        from,
        "SELECT first, count, verdicts, clearances FROM units WHERE variant = ?"
        " AND first + count > ? AND +rowid <= ? ORDER BY first",
        SQL_VALUES(SQL_INT(variant_id), SQL_INT(first), SQL_INT(from->connection->last_unit)));
    return at;
}

void verdict_cursor_end(verdict_cursor *at) {
    if (at->units) {
        sql_end(at->units);
        free(at->units);
    }
    at->units = NULL;
    at->left = 0;
}

static bool check_unit(store *from, int64_t first, int64_t stated_count, const char *verdicts,
                       int count) {
    if (first < 0 || count != stated_count) {
        sql_damaged(from, "a unit does not hold the verdicts that it counts");
    }
    for (int i = 0; i < count && from->status == IKB_OK; i++) {
        stored_verdict each;
        memcpy(&each, verdicts + (size_t)i * sizeof each, sizeof each);
        if (each.outcome >= OUTCOME_COUNT || each.reachability > REACH_UNREACHABLE) {
            char *cause =
                formatted(NULL, "the verdict on problem %" PRId64 " is damaged", first + i);
            sql_damaged(from, cause);
            free(cause);
        }
    }
    return from->status == IKB_OK;
}

bool verdict_cursor_next_unit(verdict_cursor *at) {
    while (at->units && sql_next(at->units)) {
        int64_t first = column_integer(at->units, 0);
        int count;
        const char *verdicts = column_records(at->units, 2, sizeof at->verdict, &count);
        int clearance_count;
        at->clearances = column_records(at->units, 3, sizeof(float), &clearance_count);
        at->first = first;
        if (at->clearances && clearance_count != count) {
            sql_damaged(at->units->from, "a unit does not hold a clearance for each verdict");
        }
        if (!check_unit(at->units->from, first, column_integer(at->units, 1), verdicts, count)) {
            break;
        }
        int64_t passed = at->problem < first ? 0 : at->problem + 1 - first;
        if (passed < count) {
            at->problem = first + passed - 1;
            at->next = verdicts + (size_t)passed * sizeof at->verdict;
            at->left = count - passed;
            return true;
        }
    }
    verdict_cursor_end(at);
    return false;
}
