#include "bench/store/lists.h"

#include "bench/store/sql.h"

void lists_add_unit(store *into, int64_t variant_id, uint64_t first, const list_score *scores,
                    size_t count) {
    sql_do(
        into, "INSERT INTO lists VALUES (?, ?, ?)",
        SQL_VALUES(SQL_INT(variant_id), SQL_INT(first), SQL_BLOB(scores, count * sizeof *scores)));
}

static bool is_possible(const list_score *score) {
    return score->wrong + score->duplicates + score->found <= score->entries &&
           score->found <= score->needed && score->generating <= POSE_NOT_REQUIRED &&
           score->spread >= 0 && isfinite(score->spread);
}

void lists_visit(store *from, int64_t variant_id, list_visitor *visit, void *context) {
    sql_rows row = sql_query(from,
                             "SELECT scores, count FROM lists JOIN units USING (variant, first)"
                             " WHERE variant = ? AND +units.rowid <= ? ORDER BY first",
                             SQL_VALUES(SQL_INT(variant_id), SQL_INT(from->connection->last_unit)));
    while (sql_next(&row)) {
        int count;
        const char *records = column_records(&row, 0, sizeof(list_score), &count);
        if (count != column_integer(&row, 1)) {
            sql_damaged(from, "a unit does not hold a score for each of its lists");
        }
        for (int i = 0; i < count && from->status == IKB_OK; i++) {
            list_score score;
            memcpy(&score, records + (size_t)i * sizeof score, sizeof score);
            if (is_possible(&score)) {
                visit(context, &score);
            } else {
                sql_damaged(from, "the score of a list is impossible");
            }
        }
    }
}
