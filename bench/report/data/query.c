#include "bench/report/data/query.h"

#include "bench/report/format.h"
#include "solvers/core/error.h"

void run_damaged(run_result *run, const char *cause) {
    if (!run->fault.message[0]) {
        error_set(&run->fault, "cannot read %s/results.db: %s", run->folder, cause);
    }
}

query query_start(run_result *run, const char *sql, int64_t key) {
    query rows = {run, NULL};
    if (sqlite3_prepare_v2(run->db, sql, -1, &rows.statement, NULL) != SQLITE_OK) {
        run_damaged(run, sqlite3_errmsg(run->db));
    } else if (sqlite3_bind_parameter_count(rows.statement) > 0) {
        sqlite3_bind_int64(rows.statement, 1, key);
    }
    return rows;
}

bool query_next(query *rows) {
    bool open = rows->statement && !rows->run->fault.message[0];
    int result = open ? sqlite3_step(rows->statement) : SQLITE_DONE;
    if (result == SQLITE_ROW) {
        return true;
    }
    if (result != SQLITE_DONE) {
        run_damaged(rows->run, sqlite3_errmsg(rows->run->db));
    }
    query_end(rows);
    return false;
}

void query_end(query *rows) {
    sqlite3_finalize(rows->statement);
    rows->statement = NULL;
}

int64_t query_integer(const query *rows, int column) {
    return sqlite3_column_int64(rows->statement, column);
}

double query_number(const query *rows, int column) {
    return sqlite3_column_type(rows->statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(rows->statement, column);
}

const char *query_text(const query *rows, int column, const char *absent) {
    const char *text = (const char *)sqlite3_column_text(rows->statement, column);
    return text ? utf8_repaired(rows->run->memory, text) : absent;
}

const char *query_records(const query *rows, int column, size_t record_size, int *count) {
    const char *records = sqlite3_column_blob(rows->statement, column);
    size_t size = (size_t)sqlite3_column_bytes(rows->statement, column);
    if (size % record_size != 0) {
        run_damaged(rows->run, "a row ends in the middle of a record");
    }
    *count = (int)(size / record_size);
    return records;
}
