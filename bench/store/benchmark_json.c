#include "bench/store/benchmark_json.h"

#include <jansson.h>
#include <stdlib.h>

#include "base/output_file.h"
#include "base/unicode.h"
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
    char *repaired = memory_or_exit(utf8_repair(NULL, text));
    json_t *value = json_string(repaired);
    free(repaired);
    return value;
}

static json_t *json_from_value(sql_value value) {
    switch (value.type) {
    case SQL_IS_INTEGER:
        return json_integer(value.integer);
    case SQL_IS_REAL:
        return json_real(value.real);
    case SQL_IS_TEXT:
        return value.data ? json_from_text(value.data) : NULL;
    default:
        return NULL;
    }
}

/* Writes an object for each row, with commas between, and gives how many there are by now. */
static int write_rows(FILE *out, store *from, const char *sql, int written) {
    for (sql_rows row = sql_query(from, sql, NULL); sql_next(&row);) {
        json_t *object = json_object();
        for (int column = 0; column < column_count(&row); column++) {
            json_object_set_new(object, column_name(&row, column),
                                json_from_value(column_value(&row, column)));
        }
        fputs(written++ > 0 ? ",\n  " : "\n  ", out);
        json_dumpf(object, out, JSON_REAL_PRECISION(8));
        json_decref(object);
    }
    return written;
}

ikb_status benchmark_json_write(store *from, ikb_error *error) {
    output_file file;
    TRY(output_open_in(&file, from->folder, "benchmark", ".json", error));
    fputs("{\"context\":", file.out);
    fputs(write_rows(file.out, from, CONTEXT, 0) > 0 ? "" : " {}", file.out);
    fputs(",\n\"benchmarks\": [", file.out);
    write_rows(file.out, from, MEANS, write_rows(file.out, from, REPETITIONS, 0));
    fputs("\n]}\n", file.out);
    return output_close(&file, store_check(from, error), error);
}
