#include "bench/store/merge.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "bench/store/excerpts.h"
#include "bench/store/results.h"
#include "bench/store/sql.h"
#include "solvers/core/error.h"

bool shard_from_text(shard *out, const char *text) {
    char *slash;
    long index = strtol(text, &slash, 10);
    if (!isdigit((unsigned char)text[0]) || *slash != '/' || !isdigit((unsigned char)slash[1])) {
        return false;
    }
    char *end;
    long count = strtol(slash + 1, &end, 10);
    *out = (shard){(int)index, (int)count};
    return !*end && index < count && count <= SHARD_LIMIT;
}

shard shard_of_run(store *run) {
    char *text = store_get(run, "shard");
    shard part;
    bool found = text && shard_from_text(&part, text);
    free(text);
    return found ? part : (shard){0, 1};
}

/* ---- Checking that the shards belong together ---- */

/* Shards of one run give the same rows here: what each is, and details that must agree too. */
static const char PLAN[] =
    "SELECT title, details FROM ("
    " SELECT 0 AS part, 0 AS id, 'ikbench ' || value AS title, '' AS details FROM run"
    " WHERE key = 'version'"
    " UNION ALL SELECT 1, id, printf('scenario %Q with %d problems from seed %u', name, problems,"
    " seed), identity FROM scenarios"
    " UNION ALL SELECT 2, variants.id, printf('%s (%s, %s, threads %d) on %Q', solver, isa,"
    " precision, threads, name), printf('%d %s %d %d %d', variants.id, options, skipped IS NULL,"
    " pinned, batch) FROM variants JOIN scenarios ON scenarios.id = scenario"
    " UNION ALL SELECT 3, id, printf('the solver %Q', solver), build FROM variants)"
    " ORDER BY part, id";

static const char *details_of(const char *title) {
    if (strncmp(title, "the solver '", 12) == 0) {
        return "build, and two builds are never pooled";
    }
    return strncmp(title, "scenario '", 10) == 0 ? "rig, goals, targets, start or tolerances"
                                                 : "options, pinning or batch size";
}

static ikb_status compare_plans(store *first, store *other, ikb_error *error) {
    sql_rows ours = sql_query(first, PLAN, NULL);
    sql_rows theirs = sql_query(other, PLAN, NULL);
    ikb_status status = IKB_OK;
    for (bool more = true; more && status == IKB_OK;) {
        more = sql_next(&ours);
        const char *expected = more ? column_text(&ours, 0, "") : "nothing more";
        const char *found = sql_next(&theirs) ? column_text(&theirs, 0, "") : "nothing more";
        if (strcmp(expected, found) != 0) {
            status = FAIL(error, IKB_BAD_INPUT, "it has %s where that has %s", found, expected);
        } else if (more && strcmp(column_text(&ours, 1, ""), column_text(&theirs, 1, "")) != 0) {
            status = FAIL(error, IKB_BAD_INPUT, "%s differs in its %s", found, details_of(found));
        }
    }
    sql_end(&ours);
    sql_end(&theirs);
    TRY(store_check(first, error));
    TRY(store_check(other, error));
    return status;
}

/* Enters a shard's folder in `by_index`. */
static ikb_status place_shard(const char **by_index, store *first, store *other, ikb_error *error) {
    shard expected = shard_of_run(first);
    shard part = shard_of_run(other);
    const char *folder = other->folder;
    if (!sql_integer(other, "SELECT COUNT(*) FROM run WHERE key = 'shard'", NULL)) {
        TRY(store_check(other, error));
        return FAIL(error, IKB_BAD_INPUT, "%s is a whole run, not a shard made with --shard",
                    folder);
    }
    ikb_status status = part.count == expected.count
                            ? compare_plans(first, other, error)
                            : FAIL(error, IKB_BAD_INPUT, "that is one of %d", expected.count);
    if (status != IKB_OK) {
        error_prefix(error, "shard %d/%d in %s does not match %s: ", part.index, part.count, folder,
                     first->folder);
        return status;
    }
    if (by_index[part.index]) {
        return FAIL(error, IKB_BAD_INPUT, "shard %d/%d is repeated: %s and %s", part.index,
                    part.count, by_index[part.index], folder);
    }
    if (!sql_integer(other, "SELECT value = 'complete' FROM run WHERE key = 'state'", NULL)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "shard %d/%d in %s is unfinished; complete it with 'ikbench run --resume'",
                    part.index, part.count, folder);
    }
    by_index[part.index] = folder;
    return IKB_OK;
}

static ikb_status name_missing(const char *const *by_index, int count, ikb_error *error) {
    enum { MOST_NAMED = 40 };
    int missing = 0;
    error_set(error, "missing shard");
    for (int index = 0; index < count; index++) {
        if (!by_index[index] && missing++ < MOST_NAMED) {
            error_append(error, "%s %d/%d", missing > 1 ? "," : "", index, count);
        }
    }
    if (missing > MOST_NAMED) {
        error_append(error, " and %d more", missing - MOST_NAMED);
    }
    return missing > 0 ? IKB_BAD_INPUT : IKB_OK;
}

static ikb_status place_shards(const char **by_index, store *first, text_list folders,
                               ikb_error *error) {
    for (int i = 0; i < folders.count; i++) {
        store other;
        ikb_status status = store_read(&other, folders.items[i], error);
        status = status == IKB_OK ? place_shard(by_index, first, &other, error) : status;
        store_close(&other);
        TRY(status);
    }
    TRY(name_missing(by_index, shard_of_run(first).count, error));
    memcpy(folders.items, by_index, (size_t)folders.count * sizeof *by_index);
    return IKB_OK;
}

ikb_status merge_order(text_list folders, ikb_error *error) {
    store first;
    ikb_status status = store_read(&first, folders.items[0], error);
    if (status == IKB_OK) {
        const char **by_index = NEW(NULL, const char *, shard_of_run(&first).count);
        status = place_shards(by_index, &first, folders, error);
        free(by_index);
    }
    store_close(&first);
    return status;
}

/* ---- Copying ---- */

/* The plan is the same in every shard. Each shard adds its own rows to the other tables. */
static const char *const PLAN_TABLES[] = {"run",          "scenarios", "targets",
                                          "scene_groups", "grids",     "variants"};
static const char *const RESULT_TABLES[] = {"units",          "lists",          "faults",
                                            "trapped_joints", "traces",         "sketches",
                                            "motion_figures", "motion_tallies", "recording_tallies",
                                            "excerpts",       "excerpt_scenes"};
static const char *const MACHINE_TABLES[] = {"timings", "latencies", "throughput_points",
                                             "python_costs"};

/* How a shard's rows change on the way: its machine gets a new id, and its rounds new numbers. */
typedef struct renumbering {
    int64_t old_machine, new_machine, round_offset;
} renumbering;

static sql_value renumbered(const sql_rows *row, int column, const renumbering *change) {
    const char *name = column_name(row, column);
    if (change && strcmp(name, "machine") == 0) {
        return SQL_INT(change->new_machine);
    }
    if (change && strcmp(name, "round") == 0) {
        return SQL_INT(column_integer(row, column) + change->round_offset);
    }
    return column_value(row, column);
}

static const char *insertion_for(arena *memory, const char *table, const sql_rows *rows) {
    text_list names = {0};
    text_list parameters = {0};
    for (int i = 0; i < column_count(rows); i++) {
        APPEND(memory, names, sql_quoted_name(memory, column_name(rows, i)));
        APPEND(memory, parameters, "?");
    }
    bool shared = strcmp(table, "motion_figures") == 0 || strcmp(table, "excerpt_scenes") == 0;
    return formatted(memory, "INSERT %sINTO %s (%s) VALUES (%s)", shared ? "OR IGNORE " : "", table,
                     joined(memory, names, ", "), joined(memory, parameters, ", "));
}

/* With `change`, copies only the rows of its machine. */
static void copy_table(store *into, store *from, const char *table, const renumbering *change) {
    arena scratch = {0};
    const char *query =
        formatted(&scratch, "SELECT * FROM %s%s", table, change ? " WHERE machine = ?" : "");
    const sql_value *of_machine = SQL_VALUES(SQL_INT(change ? change->old_machine : 0));
    sql_rows rows = sql_query(from, query, change ? of_machine : NULL);
    int columns = column_count(&rows);
    const char *insertion = insertion_for(&scratch, table, &rows);
    sql_value *values = NEW(&scratch, sql_value, columns + 1);
    while (into->status == IKB_OK && sql_next(&rows)) {
        for (int i = 0; i < columns; i++) {
            values[i] = renumbered(&rows, i, change);
        }
        sql_do(into, insertion, values);
    }
    sql_end(&rows);
    arena_free(scratch);
}

static void copy_warnings(store *into, store *from, const renumbering *change) {
    sql_rows rows = sql_query(from, "SELECT message FROM warnings WHERE machine = ?",
                              SQL_VALUES(SQL_INT(change->old_machine)));
    while (sql_next(&rows)) {
        results_add_warning(into, change->new_machine, column_text(&rows, 0, ""));
    }
}

static void copy_machines(store *into, store *from) {
    int64_t round_offset = sql_integer(into, "SELECT MAX(round) + 1 FROM timings", NULL);
    sql_rows row =
        sql_query(from, "SELECT id, cpu, cores, system, compiler, build, blas FROM machines", NULL);
    while (sql_next(&row)) {
        machine each = {.cores = (int)column_integer(&row, 2),
                        .compiler = column_text(&row, 4, ""),
                        .build = column_text(&row, 5, ""),
                        .blas = column_text(&row, 6, "")};
        snprintf(each.cpu, sizeof each.cpu, "%s", column_text(&row, 1, ""));
        snprintf(each.system, sizeof each.system, "%s", column_text(&row, 3, ""));
        renumbering change = {column_integer(&row, 0), results_add_machine(into, &each),
                              round_offset};
        for (size_t i = 0; i < COUNT_OF(MACHINE_TABLES); i++) {
            copy_table(into, from, MACHINE_TABLES[i], &change);
        }
        if (!sql_integer(into, "SELECT 1 FROM kernels WHERE machine = ?",
                         SQL_VALUES(SQL_INT(change.new_machine)))) {
            copy_table(into, from, "kernels", &change);
        }
        copy_warnings(into, from, &change);
    }
}

static void copy_shard(store *into, store *from, bool is_first) {
    for (size_t i = 0; is_first && i < COUNT_OF(PLAN_TABLES); i++) {
        copy_table(into, from, PLAN_TABLES[i], NULL);
    }
    for (size_t i = 0; i < COUNT_OF(RESULT_TABLES); i++) {
        copy_table(into, from, RESULT_TABLES[i], NULL);
    }
    copy_machines(into, from);
    sql_rows rows = sql_query(from, "SELECT id FROM variants WHERE timed_answers_match = 0", NULL);
    while (sql_next(&rows)) {
        sql_do(into, "UPDATE variants SET timed_answers_match = 0 WHERE id = ?",
               SQL_VALUES(column_value(&rows, 0)));
    }
    rows = sql_query(from, "SELECT id, untimed FROM variants WHERE untimed NOT NULL", NULL);
    while (sql_next(&rows)) {
        results_set_untimed(into, column_integer(&rows, 0), column_text(&rows, 1, ""));
    }
}

void merge_copy(store *into, text_list folders) {
    for (int i = 0; i < folders.count && into->status == IKB_OK; i++) {
        store from;
        ikb_error error;
        ikb_status status = store_read(&from, folders.items[i], &error);
        if (status == IKB_OK) {
            copy_shard(into, &from, i == 0);
            status = store_check(&from, &error);
        }
        if (status != IKB_OK) {
            store_fail(into, status, "%s", error.message);
        }
        store_close(&from);
    }
    sql_do(into, "UPDATE run SET key = 'shards', value = ? WHERE key = 'shard'",
           SQL_VALUES(SQL_INT(folders.count)));
    int64_t last = sql_integer(into, "SELECT MAX(id) FROM scenarios", NULL);
    for (int64_t id = 1; id <= last; id++) {
        results_sum_hashes(into, id);
    }
    sql_rows rows = sql_query(into, "SELECT id FROM variants", NULL);
    while (sql_next(&rows)) {
        excerpts_prune(into, column_integer(&rows, 0));
    }
}
