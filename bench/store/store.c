#include "bench/store/store.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/embedded.h"
#include "bench/store/records.h"
#include "bench/store/sql.h"
#include "solvers/core/error.h"

extern const embedded_file store_files[];

void store_fail(store *self, ikb_status status, const char *format, ...) {
    if (self->status != IKB_OK) {
        return;
    }
    self->status = status;
    va_list values;
    va_start(values, format);
    sqlite3_vsnprintf(sizeof self->failure.message, self->failure.message, format, values);
    va_end(values);
}

/* Whether all is still well after a call that gave `code`. */
static bool note(store *self, int code) {
    if (code == SQLITE_IOERR) {
        store_fail(self, IKB_FAILED, "%s/results.db: %s; the disk may be full, or a quota reached",
                   self->folder, sqlite3_errmsg(self->connection->db));
    } else if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        bool malformed = code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR;
        store_fail(self, malformed ? IKB_BAD_INPUT : IKB_FAILED, "%s/results.db: %s", self->folder,
                   sqlite3_errmsg(self->connection->db));
    }
    return self->status == IKB_OK;
}

ikb_status store_check(const store *self, ikb_error *error) {
    return self->status == IKB_OK ? IKB_OK : FAIL(error, self->status, "%s", self->failure.message);
}

static int bind_value(sqlite3_stmt *statement, int position, const sql_value *value) {
    switch (value->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, position, value->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, position, value->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, position, value->data, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, position, value->data, value->size, SQLITE_STATIC);
    }
}

static void bind_values(store *self, sqlite3_stmt *statement, const sql_value *values) {
    for (int i = 0; self->status == IKB_OK && values && values[i].type; i++) {
        note(self, bind_value(statement, i + 1, &values[i]));
    }
}

sqlite3_stmt *store_query(store *self, const char *sql, const sql_value *values) {
    sqlite3_stmt *rows = NULL;
    if (self->status == IKB_OK) {
        note(self, sqlite3_prepare_v2(self->connection->db, sql, -1, &rows, NULL));
    }
    bind_values(self, rows, values);
    return rows;
}

bool store_next(store *self, sqlite3_stmt *rows) {
    if (self->status != IKB_OK) {
        return false;
    }
    int code = sqlite3_step(rows);
    return note(self, code) && code == SQLITE_ROW;
}

void store_do(store *self, const char *sql, const sql_value *values) {
    if (self->connection->recent && strcmp(sqlite3_sql(self->connection->recent), sql) == 0) {
        bind_values(self, self->connection->recent, values);
    } else {
        sqlite3_finalize(self->connection->recent);
        self->connection->recent = store_query(self, sql, values);
    }
    store_next(self, self->connection->recent);
    sqlite3_reset(self->connection->recent);
}

int64_t store_integer(store *self, const char *sql, const sql_value *values) {
    sqlite3_stmt *rows = store_query(self, sql, values);
    int64_t value = store_next(self, rows) ? sqlite3_column_int64(rows, 0) : 0;
    sqlite3_finalize(rows);
    return value;
}

char *store_text(store *self, const char *sql, const sql_value *values) {
    sqlite3_stmt *rows = store_query(self, sql, values);
    char *text = store_next(self, rows) ? column_copy(self, rows, 0) : NULL;
    sqlite3_finalize(rows);
    return text;
}

const char *column_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

sql_value column_value(sqlite3_stmt *row, int column) {
    switch (sqlite3_column_type(row, column)) {
    case SQLITE_INTEGER:
        return SQL_INT(sqlite3_column_int64(row, column));
    case SQLITE_FLOAT:
        return SQL_REAL(sqlite3_column_double(row, column));
    case SQLITE_BLOB:
        return SQL_BLOB(sqlite3_column_blob(row, column),
                        (size_t)sqlite3_column_bytes(row, column));
    default:
        return SQL_TEXT(sqlite3_column_text(row, column));
    }
}

char *column_copy(store *self, sqlite3_stmt *row, int column) {
    if (sqlite3_column_type(row, column) == SQLITE_NULL) {
        return NULL;
    }
    char *copy = strdup(column_text(row, column));
    if (!copy) {
        store_fail(self, IKB_FAILED, "out of memory");
    }
    return copy;
}

void store_set(store *self, const char *key, const char *value) {
    store_do(self, "INSERT OR REPLACE INTO run VALUES (?, ?)",
             SQL_VALUES(SQL_TEXT(key), SQL_TEXT(value)));
}

char *store_get(store *self, const char *key) {
    return store_text(self, "SELECT value FROM run WHERE key = ?", SQL_VALUES(SQL_TEXT(key)));
}

void store_set_at_least(store *self, const char *key, int64_t value) {
    store_do(self,
             "INSERT INTO run VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE"
             " SET value = MAX(CAST(value AS INTEGER), ?2)",
             SQL_VALUES(SQL_TEXT(key), SQL_INT(value)));
}

int store_command_count(store *self) {
    return (int)store_integer(self, "SELECT COUNT(*) FROM run WHERE key GLOB 'command*'", NULL);
}

void store_begin(store *self) {
    store_do(self, "BEGIN IMMEDIATE", NULL);
    if (self->is_new && self->status == IKB_OK) {
        char stamp[48];
        snprintf(stamp, sizeof stamp, "PRAGMA user_version = %d", STORE_VERSION);
        note(self, sqlite3_exec(self->connection->db, embedded_text(store_files, "schema.sql"),
                                NULL, NULL, NULL));
        store_do(self, stamp, NULL);
    }
}

ikb_status store_commit(store *self, ikb_error *error) {
    store_do(self, "COMMIT", NULL);
    if (self->status == IKB_OK) {
        self->is_new = false;
    } else {
        sqlite3_exec(self->connection->db, "ROLLBACK", NULL, NULL, NULL);
    }
    return store_check(self, error);
}

const char *hash_to_text(char text[HASH_TEXT_SIZE], uint64_t hash) {
    snprintf(text, HASH_TEXT_SIZE, "%016" PRIx64, hash);
    return text;
}

uint64_t column_hash(sqlite3_stmt *row, int column) {
    return strtoull(column_text(row, column), NULL, 16);
}
