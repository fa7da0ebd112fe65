#include "bench/store/benchmark_json.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>

#include "bench/store/sql.h"
#include "solvers/core/error.h"

/* Each query's columns are the fields of an object. A NULL is left out. */
static const char CONTEXT[] =
    "SELECT (SELECT value FROM run WHERE key = 'started') AS date, 'ikbench' AS executable,"
    " (SELECT value FROM run WHERE key = 'version') AS ikbench_version,"
    " (SELECT value FROM run WHERE key = 'command') AS command,"
    " cores AS num_cpus, cpu, system, compiler, build, blas FROM machines ORDER BY id LIMIT 1";

/* The machine is part of a name where a run has several, so that no tool pools their timings. */
#define ROUNDS                                                                                     \
    "WITH rounds AS (SELECT timings.*, threads, scenarios.name || '/' || solver || '/' || isa"     \
    " || '/' || precision || '/threads:' || threads"                                               \
    " || IIF((SELECT COUNT(DISTINCT machine) FROM timings) > 1, '/machine:' || machine, '')"       \
    " AS title, IFNULL(cpu_ns_per_solve, ns_per_solve) AS cpu_ns FROM timings"                     \
    " JOIN variants ON variants.id = variant JOIN scenarios ON scenarios.id = scenario) "

static const char REPETITIONS[] =
    ROUNDS "SELECT title AS name, title AS run_name, 'iteration' AS run_type,"
           " COUNT(*) OVER (PARTITION BY variant, machine) AS repetitions,"
           " ROW_NUMBER() OVER (PARTITION BY variant, machine ORDER BY round) - 1"
           " AS repetition_index, threads, problems * repeats AS iterations,"
           " ns_per_solve AS real_time, cpu_ns AS cpu_time, 'ns' AS time_unit,"
           " 1e9 / ns_per_solve AS items_per_second, cycles_per_solve AS cycles,"
           " instructions_per_solve AS instructions FROM rounds ORDER BY variant, machine, round";

static const char MEANS[] =
    ROUNDS "SELECT title || '_mean' AS name, title AS run_name, 'aggregate' AS run_type,"
           " COUNT(*) AS repetitions, threads, 'mean' AS aggregate_name, 'time' AS aggregate_unit,"
           " COUNT(*) AS iterations, AVG(ns_per_solve) AS real_time, AVG(cpu_ns) AS cpu_time,"
           " 'ns' AS time_unit FROM rounds GROUP BY variant, machine ORDER BY variant, machine";

/* JSON must be UTF-8, and a path on a command line need not be. */
static json_t *json_from_text(const char *text) {
    json_t *value = json_string(text);
    char *plain = value ? NULL : sqlite3_mprintf("%s", text);
    for (char *letter = plain; letter && *letter; letter++) {
        *letter = (char)((unsigned char)*letter < 0x80 ? *letter : '?');
    }
    value = value ? value : json_string(plain);
    sqlite3_free(plain);
    return value;
}

static json_t *json_from_column(sqlite3_stmt *row, int column) {
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER:
        return json_integer(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT:
        return json_real(sqlite3_column_double(row, column));
    case SQLITE_TEXT:
        return json_from_text(column_text(row, column));
    default:
        return NULL;
    }
}

/* Writes an object for each row, with commas between, and gives how many there are by now. */
static int write_rows(FILE *file, store *from, const char *sql, int written) {
    sqlite3_stmt *row = store_query(from, sql, NULL);
    while (store_next(from, row)) {
        json_t *object = json_object();
        for (int column = 0; column < sqlite3_column_count(row); column++) {
            json_object_set_new(object, sqlite3_column_name(row, column),
                                json_from_column(row, column));
        }
        fputs(written++ > 0 ? ",\n  " : "\n  ", file);
        json_dumpf(object, file, JSON_REAL_PRECISION(8));
        json_decref(object);
    }
    sqlite3_finalize(row);
    return written;
}

static bool write_file(const char *path, store *from) {
    FILE *file = fopen(path, "we");
    if (!file) {
        return false;
    }
    fputs("{\"context\":", file);
    fputs(write_rows(file, from, CONTEXT, 0) > 0 ? "" : " {}", file);
    fputs(",\n\"benchmarks\": [", file);
    write_rows(file, from, MEANS, write_rows(file, from, REPETITIONS, 0));
    fputs("\n]}\n", file);
    bool written = !ferror(file);
    return fclose(file) == 0 && written;
}

ikb_status benchmark_json_write(store *from, ikb_error *error) {
    char *path = store_path(from->folder, "benchmark.json");
    if (!path) {
        return FAIL_MEMORY(error);
    }
    ikb_status status = write_file(path, from)
                            ? store_check(from, error)
                            : FAIL(error, IKB_FAILED, "cannot write %s/benchmark.json: %s",
                                   from->folder, strerror(errno));
    if (status != IKB_OK) {
        remove(path);
    }
    sqlite3_free(path);
    return status;
}
