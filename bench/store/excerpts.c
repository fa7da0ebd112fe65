#include "bench/store/excerpts.h"

#include "base/hash.h"
#include "base/text.h"
#include "bench/store/sql.h"

void excerpts_add(store *into, int64_t variant_id, const scenario *of, const problem_set *set,
                  const judged_answers *answers, bool is_recording) {
    arena memory = {0};
    kept_excerpt_list kept = {0};
    ikb_error error;
    ikb_status status = excerpts_to_keep(&kept, &memory, of, set, answers, &error);
    if (status != IKB_OK) {
        store_fail(into, status, "%s", error.message);
    }
    for (int i = 0; i < kept.count; i++) {
        const kept_excerpt *each = &kept.items[i];
        char hash[HASH_TEXT_SIZE];
        hash_to_text(hash, hash_bytes(0, each->scene, strlen(each->scene)));
        sql_do(into, "INSERT OR IGNORE INTO excerpt_scenes VALUES (?, ?)",
               SQL_VALUES(SQL_TEXT(hash), SQL_TEXT(each->scene)));
        sql_do(into, "INSERT OR REPLACE INTO excerpts VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
               SQL_VALUES(SQL_INT(variant_id), SQL_INT(is_recording ? WHOLE_RECORDING : each->clip),
                          SQL_INT(each->first_frame), SQL_INT(each->frames),
                          SQL_INT(each->is_opening), SQL_REAL(each->severity), SQL_TEXT(hash),
                          SQL_TEXT(each->track)));
    }
    if (kept.count > 0) {
        excerpts_prune(into, variant_id);
    }
    arena_free(memory);
}

void excerpts_prune(store *into, int64_t variant_id) {
    sql_do(into,
           "DELETE FROM excerpts WHERE variant = ?1 AND NOT opening AND clip >= 0 AND clip !="
           " (SELECT clip FROM excerpts WHERE variant = ?1 AND clip >= 0"
           " ORDER BY severity DESC, clip LIMIT 1)",
           SQL_VALUES(SQL_INT(variant_id)));
    sql_do(into, "DELETE FROM excerpt_scenes WHERE hash NOT IN (SELECT scene FROM excerpts)", NULL);
}

kept_excerpt_list store_read_excerpts(arena *memory, store *from, int64_t quality_id) {
    kept_excerpt_list all = {0};
    sql_rows row = sql_query(from,
                             "SELECT clip, first_frame, frames, opening, severity, json, track"
                             " FROM excerpts JOIN excerpt_scenes ON hash = scene WHERE variant = ?"
                             " ORDER BY clip, first_frame",
                             SQL_VALUES(SQL_INT(quality_id)));
    while (sql_next(&row)) {
        APPEND(memory, all,
               (kept_excerpt){.clip = column_integer(&row, 0),
                              .first_frame = (int)column_integer(&row, 1),
                              .frames = (int)column_integer(&row, 2),
                              .is_opening = column_integer(&row, 3),
                              .severity = column_number(&row, 4),
                              .scene = formatted(memory, "%s", column_text(&row, 5, "")),
                              .track = formatted(memory, "%s", column_text(&row, 6, ""))});
    }
    return all;
}
