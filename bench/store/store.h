/* A connection to a run's results.db, and the few shapes of SQL that its users need.
 *
 * Failures are sticky: after the first, statements do nothing and queries give no rows, until
 * store_check() or store_commit() reports it. */
#ifndef IKBENCH_STORE_STORE_H
#define IKBENCH_STORE_STORE_H

#include <sqlite3.h>

#include <ikbench/ikbench.h>

typedef struct store {
    sqlite3 *db;
    const char *folder; /* borrowed */
    int lock;           /* a writer's descriptor of the folder, or -1 */
    bool is_new;        /* the tables are not there yet; store_begin() makes them */
    ikb_status status;
    ikb_error failure;
    sqlite3_stmt *recent; /* kept for the next row of the same statement */
} store;

/* Opening is in open.c. All of these leave a store that store_close() takes, even on failure. */
ikb_status store_read(store *self, const char *folder, ikb_error *error);
/* Makes the folder if need be, and keeps every other writer out of it until store_close(). */
ikb_status store_write(store *self, const char *folder, ikb_error *error);
/* Rolls back a transaction that is still open. */
void store_close(store *self);
bool store_exists(const char *folder);
/* The path of a file in a run's folder, to sqlite3_free(). NULL when out of memory. */
char *store_path(const char *folder, const char *name);

typedef struct sql_value {
    int type; /* SQLITE_INTEGER and so on; 0 ends a list */
    int64_t integer;
    double real;
    const void *data;
    size_t size;
} sql_value;

/* The parameters of a statement. A NaN and a NULL text are both stored as NULL. */
#define SQL_VALUES(...) ((const sql_value[]){__VA_ARGS__, {0}})
#define SQL_INT(value) ((sql_value){.type = SQLITE_INTEGER, .integer = (int64_t)(value)})
#define SQL_REAL(value) ((sql_value){.type = SQLITE_FLOAT, .real = (value)})
#define SQL_TEXT(value) ((sql_value){.type = SQLITE_TEXT, .data = (value)})
#define SQL_BLOB(bytes, count) ((sql_value){.type = SQLITE_BLOB, .data = (bytes), .size = (count)})

/* In all of these, `values` may be NULL. */
void store_do(store *self, const char *sql, const sql_value *values);
/* The first column of the first row: 0, or NULL, if there is none. Texts are to free(). */
int64_t store_integer(store *self, const char *sql, const sql_value *values);
char *store_text(store *self, const char *sql, const sql_value *values);

/* Step through the rows with store_next(), and end with sqlite3_finalize(). */
sqlite3_stmt *store_query(store *self, const char *sql, const sql_value *values);
bool store_next(store *self, sqlite3_stmt *rows);
/* Valid until the next row; "" for NULL. */
const char *column_text(sqlite3_stmt *row, int column);
sql_value column_value(sqlite3_stmt *row, int column);
/* To free(); NULL for NULL. */
char *column_copy(store *self, sqlite3_stmt *row, int column);

/* The `run` table. */
void store_set(store *self, const char *key, const char *value);
char *store_get(store *self, const char *key);

/* Records a failure of the caller's own, as if a statement had failed. */
void store_fail(store *self, ikb_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
ikb_status store_check(const store *self, ikb_error *error);

void store_begin(store *self);
/* Keeps all since store_begin(), or after a failure none of it. */
ikb_status store_commit(store *self, ikb_error *error);

enum { HASH_TEXT_SIZE = 17 };
/* Hashes are stored as 16 hexadecimal digits. Returns `text`. */
const char *hash_to_text(char text[HASH_TEXT_SIZE], uint64_t hash);
uint64_t column_hash(sqlite3_stmt *row, int column);

#endif
