/* The one wrapper around SQLite, for this folder alone. A statement that fails is a failure of its
 * store, after which statements do nothing and queries give no rows. */
#ifndef IKBENCH_STORE_SQL_H
#define IKBENCH_STORE_SQL_H

#include "base/memory.h"
#include "bench/store/store.h"

typedef struct connection {
    struct sqlite3 *db;
    struct sqlite3_stmt *recent; /* kept for the next row of the same statement */
    int lock;                    /* a writer's descriptor of the folder, or -1 */
    int64_t last_unit;           /* the last row of `units` that a verdict cursor reads */
} connection;

ikb_status sql_connect(store *self, bool may_create, ikb_error *error);
/* Rolls back a transaction that is still open. */
void sql_disconnect(store *self);
/* Goes on with a private copy of the database, which ends with the connection. */
void sql_switch_to_copy(store *self);
bool sql_in_transaction(const store *self);
/* Works even after a failure. */
void sql_roll_back(store *self);
/* Fails the store for what its file holds. */
void sql_damaged(store *self, const char *cause);

/* ---- Statements. Their `values` may be NULL. ---- */

typedef struct sql_value {
    enum { SQL_IS_END, SQL_IS_INTEGER, SQL_IS_REAL, SQL_IS_TEXT, SQL_IS_BLOB } type;
    int64_t integer;
    double real;
    const void *data;
    size_t size;
} sql_value;

/* The parameters of a statement. A NaN and a NULL text are both stored as NULL. */
#define SQL_VALUES(...) ((const sql_value[]){__VA_ARGS__, {SQL_IS_END}})
#define SQL_INT(value) ((sql_value){.type = SQL_IS_INTEGER, .integer = (int64_t)(value)})
#define SQL_REAL(value) ((sql_value){.type = SQL_IS_REAL, .real = (value)})
#define SQL_TEXT(value) ((sql_value){.type = SQL_IS_TEXT, .data = (value)})
#define SQL_BLOB(bytes, count) ((sql_value){.type = SQL_IS_BLOB, .data = (bytes), .size = (count)})

void sql_do(store *self, const char *sql, const sql_value *values);
void sql_do_script(store *self, const char *statements);
/* Of the last sql_do(). */
int64_t sql_inserted_id(const store *self);
bool sql_changed_rows(const store *self);

/* The first column of the first row: 0, or NULL, if there is none. Texts are to free(). */
int64_t sql_integer(store *self, const char *sql, const sql_value *values);
char *sql_text(store *self, const char *sql, const sql_value *values);

/* A column's name as it may stand in a statement, whatever it holds. */
const char *sql_quoted_name(arena *memory, const char *name);

/* ---- Rows ---- */

typedef struct sql_rows {
    store *from;
    struct sqlite3_stmt *statement;
} sql_rows;

/* Stands before the first row. */
sql_rows sql_query(store *self, const char *sql, const sql_value *values);
/* Ends the query when it returns false. To leave earlier, call sql_end(). */
bool sql_next(sql_rows *rows);
void sql_end(sql_rows *rows);

int column_count(const sql_rows *row);
const char *column_name(const sql_rows *row, int column);

int64_t column_integer(const sql_rows *row, int column);
/* NaN for NULL. */
double column_number(const sql_rows *row, int column);
uint64_t column_hash(const sql_rows *row, int column);
/* These three are valid until the next row. A text is `absent` for NULL. Records are not aligned.
 */
const char *column_text(const sql_rows *row, int column, const char *absent);
const char *column_records(const sql_rows *row, int column, size_t record_size, int *count);
sql_value column_value(const sql_rows *row, int column);

enum { HASH_TEXT_SIZE = 17 };
/* Hashes are stored as 16 hexadecimal digits. Returns `text`. */
const char *hash_to_text(char text[HASH_TEXT_SIZE], uint64_t hash);

#endif
