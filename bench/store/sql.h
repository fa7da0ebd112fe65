/* The one wrapper around SQLite, for this folder alone. */
#ifndef IKBENCH_STORE_SQL_H
#define IKBENCH_STORE_SQL_H

#include <sqlite3.h>

#include "bench/store/store.h"

struct connection {
    sqlite3 *db;
    sqlite3_stmt *recent; /* kept for the next row of the same statement */
    int lock;             /* a writer's descriptor of the folder, or -1 */
    int64_t last_unit;    /* the last row of `units` that a cursor reads */
};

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

enum { HASH_TEXT_SIZE = 17 };
/* Hashes are stored as 16 hexadecimal digits. Returns `text`. */
const char *hash_to_text(char text[HASH_TEXT_SIZE], uint64_t hash);
uint64_t column_hash(sqlite3_stmt *row, int column);

#endif
