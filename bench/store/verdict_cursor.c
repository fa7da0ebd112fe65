#include "bench/store/verdict_cursor.h"

#include <inttypes.h>

#include "bench/judge/outcome.h"
#include "bench/store/sql.h"

verdict_cursor verdict_cursor_start(store *from, int64_t variant_id, int64_t first) {
    return (verdict_cursor){
        .problem = first - 1,
        .from = from,
        .units = store_query(
            from,
            "SELECT first, count, verdicts FROM units WHERE variant = ?"
            " AND first + count > ? AND +rowid <= ? ORDER BY first",
            SQL_VALUES(SQL_INT(variant_id), SQL_INT(first), SQL_INT(from->connection->last_unit)))};
}

void verdict_cursor_end(verdict_cursor *at) {
    sqlite3_finalize(at->units);
    at->units = NULL;
    at->left = 0;
}

static void check_verdicts(store *from, const char *verdicts, int64_t first, int64_t count) {
    for (int64_t i = 0; i < count; i++) {
        stored_verdict each;
        memcpy(&each, verdicts + (size_t)i * sizeof each, sizeof each);
        if (each.outcome >= OUTCOME_COUNT || each.reachability > REACH_UNREACHABLE) {
            store_fail(from, IKB_BAD_INPUT,
                       "%s/results.db: the verdict on problem %" PRId64 " is damaged", from->folder,
                       first + i);
        }
    }
}

bool verdict_cursor_next_unit(verdict_cursor *at) {
    while (at->units && store_next(at->from, at->units)) {
        int64_t first = sqlite3_column_int64(at->units, 0);
        int64_t count = sqlite3_column_int64(at->units, 1);
        const char *verdicts = sqlite3_column_blob(at->units, 2);
        size_t size = (size_t)sqlite3_column_bytes(at->units, 2);
        if (first < 0 || size % sizeof at->verdict ||
            (int64_t)(size / sizeof at->verdict) != count) {
            store_fail(at->from, IKB_BAD_INPUT,
                       "%s/results.db: a unit does not hold the verdicts that it counts",
                       at->from->folder);
            break;
        }
        check_verdicts(at->from, verdicts, first, count);
        int64_t passed = at->problem < first ? 0 : at->problem + 1 - first;
        if (at->from->status == IKB_OK && passed < count) {
            at->problem = first + passed - 1;
            at->next = verdicts + (size_t)passed * sizeof at->verdict;
            at->left = count - passed;
            return true;
        }
    }
    verdict_cursor_end(at);
    return false;
}
