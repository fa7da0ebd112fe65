#include "bench/store/sql.h"

#include <inttypes.h>
#include <math.h>
#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"

enum { BUSY_WAIT_MS = 120000 }; /* a reader and the writer wait this long for each other */

/* Readers ask for write access too, so that they can roll back the transaction of a run that was
 * killed. SQLite falls back to reading where it may not write. */
ikb_status sql_connect(store *self, bool may_create, ikb_error *error) {
    sqlite3 **db = &self->connection->db;
    /* SQLite would take a path that starts with "file:" for a URI. */
    char *path =
        formatted(NULL, "%s%s/results.db", self->folder[0] == '/' ? "" : "./", self->folder);
    int code = sqlite3_open_v2(path, db,
                               SQLITE_OPEN_READWRITE | (may_create ? SQLITE_OPEN_CREATE : 0), NULL);
    free(path);
    if (code != SQLITE_OK) {
        return FAIL(error, IKB_BAD_INPUT, "%s%s: cannot open results.db: %s", self->folder,
                    may_create ? "" : " holds no run", strerror(sqlite3_system_errno(*db)));
    }
    sqlite3_busy_timeout(*db, BUSY_WAIT_MS);
    return IKB_OK;
}

void sql_disconnect(store *self) {
    sqlite3_finalize(self->connection->recent);
    sqlite3_close(self->connection->db);
}

void sql_roll_back(store *self) {
    sqlite3_exec(self->connection->db, "ROLLBACK", NULL, NULL, NULL);
}

void sql_damaged(store *self, const char *cause) {
    store_fail(self, IKB_BAD_INPUT, "%s/results.db: %s", self->folder, cause);
}

/* Takes what a call of SQLite returned. */
static void check_code(store *self, int code) {
    if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) {
        return;
    }
    const char *cause = sqlite3_errmsg(self->connection->db);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT || code == SQLITE_ERROR) {
        sql_damaged(self, cause);
    } else {
        store_fail(self, IKB_FAILED, "%s/results.db: %s%s", self->folder, cause,
                   code == SQLITE_IOERR ? "; the disk may be full, or a quota reached" : "");
    }
}

void sql_switch_to_copy(store *self) {
    sqlite3 *original = self->connection->db;
    check_code(self, sqlite3_open("", &self->connection->db));
    sqlite3_backup *copying = sqlite3_backup_init(self->connection->db, "main", original, "main");
    sqlite3_backup_step(copying, -1);
    check_code(self, copying ? sqlite3_backup_finish(copying) : SQLITE_NOMEM);
    sqlite3_close(original);
}

bool sql_in_transaction(const store *self) {
    return !sqlite3_get_autocommit(self->connection->db);
}

/* ---- Statements ---- */

static int bind_value(sqlite3_stmt *statement, int position, const sql_value *value) {
    switch (value->type) {
    case SQL_IS_INTEGER:
        return sqlite3_bind_int64(statement, position, value->integer);
    case SQL_IS_REAL:
        return sqlite3_bind_double(statement, position, value->real);
    case SQL_IS_TEXT:
        return sqlite3_bind_text(statement, position, value->data, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_blob64(statement, position, value->data, value->size, SQLITE_STATIC);
    }
}

static void bind_values(store *self, sqlite3_stmt *statement, const sql_value *values) {
    for (int i = 0; self->status == IKB_OK && values && values[i].type != SQL_IS_END; i++) {
        check_code(self, bind_value(statement, i + 1, &values[i]));
    }
}

/* Whether there is a row. */
static bool step(store *self, sqlite3_stmt *statement) {
    int code = self->status == IKB_OK && statement ? sqlite3_step(statement) : SQLITE_DONE;
    check_code(self, code);
    return code == SQLITE_ROW;
}

void sql_do(store *self, const char *sql, const sql_value *values) {
    sqlite3_stmt **recent = &self->connection->recent;
    if (*recent && strcmp(sqlite3_sql(*recent), sql) == 0) {
        bind_values(self, *recent, values);
    } else {
        sqlite3_finalize(*recent);
        *recent = sql_query(self, sql, values).statement;
    }
    step(self, *recent);
    sqlite3_reset(*recent);
}

void sql_do_script(store *self, const char *statements) {
    if (self->status == IKB_OK) {
        check_code(self, sqlite3_exec(self->connection->db, statements, NULL, NULL, NULL));
    }
}

int64_t sql_inserted_id(const store *self) {
    return sqlite3_last_insert_rowid(self->connection->db);
}

bool sql_changed_rows(const store *self) {
    return sqlite3_changes(self->connection->db) > 0;
}

int64_t sql_integer(store *self, const char *sql, const sql_value *values) {
    sql_rows row = sql_query(self, sql, values);
    int64_t value = sql_next(&row) ? column_integer(&row, 0) : 0;
    sql_end(&row);
    return value;
}

char *sql_text(store *self, const char *sql, const sql_value *values) {
    sql_rows row = sql_query(self, sql, values);
    const char *text = sql_next(&row) ? column_text(&row, 0, NULL) : NULL;
    char *copy = text ? formatted(NULL, "%s", text) : NULL;
    sql_end(&row);
    return copy;
}

const char *sql_quoted_name(arena *memory, const char *name) {
    int size = 2 * (int)strlen(name) + 3;
    return sqlite3_snprintf(size, NEW(memory, char, size), "\"%w\"", name);
}

/* ---- Rows ---- */

sql_rows sql_query(store *self, const char *sql, const sql_value *values) {
    sql_rows rows = {self, NULL};
    if (self->status == IKB_OK) {
        check_code(self, sqlite3_prepare_v2(self->connection->db, sql, -1, &rows.statement, NULL));
    }
    bind_values(self, rows.statement, values);
    return rows;
}

bool sql_next(sql_rows *rows) {
    if (step(rows->from, rows->statement)) {
        return true;
    }
    sql_end(rows);
    return false;
}

void sql_end(sql_rows *rows) {
    sqlite3_finalize(rows->statement);
    rows->statement = NULL;
}

int column_count(const sql_rows *row) {
    return sqlite3_column_count(row->statement);
}

const char *column_name(const sql_rows *row, int column) {
    return sqlite3_column_name(row->statement, column);
}

int64_t column_integer(const sql_rows *row, int column) {
    return sqlite3_column_int64(row->statement, column);
}

double column_number(const sql_rows *row, int column) {
    return sqlite3_column_type(row->statement, column) == SQLITE_NULL
               ? NAN
               : sqlite3_column_double(row->statement, column);
}

uint64_t column_hash(const sql_rows *row, int column) {
    return strtoull(column_text(row, column, ""), NULL, 16);
}

const char *column_text(const sql_rows *row, int column, const char *absent) {
    const unsigned char *text = sqlite3_column_text(row->statement, column);
    return text ? (const char *)text : absent;
}

const char *column_records(const sql_rows *row, int column, size_t record_size, int *count) {
    const char *records = sqlite3_column_blob(row->statement, column);
    size_t size = (size_t)sqlite3_column_bytes(row->statement, column);
    if (size % record_size != 0) {
        sql_damaged(row->from, "a row ends in the middle of a record");
    }
    *count = (int)(size / record_size);
    return records;
}

sql_value column_value(const sql_rows *row, int column) {
    switch (sqlite3_column_type(row->statement, column)) {
    case SQLITE_INTEGER:
        return SQL_INT(column_integer(row, column));
    case SQLITE_FLOAT:
        return SQL_REAL(column_number(row, column));
    case SQLITE_BLOB:
        return SQL_BLOB(sqlite3_column_blob(row->statement, column),
                        (size_t)sqlite3_column_bytes(row->statement, column));
    default:
        return SQL_TEXT(column_text(row, column, NULL));
    }
}

const char *hash_to_text(char text[HASH_TEXT_SIZE], uint64_t hash) {
    snprintf(text, HASH_TEXT_SIZE, "%016" PRIx64, hash);
    return text;
}
