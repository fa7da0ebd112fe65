/* A run's results.db: opening it, its transactions, and the facts of the run as a whole.
 *
 * Failures are sticky: after the first, writers do nothing and readers find nothing, until
 * store_check() or store_commit() reports it. */
#ifndef IKBENCH_STORE_STORE_H
#define IKBENCH_STORE_STORE_H

#include <ikbench/ikbench.h>

/* Zero is a closed store. */
typedef struct store {
    struct connection *connection;
    const char *folder; /* borrowed */
    bool is_new;        /* the tables are not there yet; store_begin() makes them */
    ikb_status status;
    ikb_error failure;
} store;

/* Both leave a store that store_close() takes, even on failure. They refuse a newer format, and
 * the first a folder without a run. */
ikb_status store_read(store *self, const char *folder, ikb_error *error);
/* Makes the folder if need be, and keeps every other writer out of it until store_close(). */
ikb_status store_write(store *self, const char *folder, ikb_error *error);
/* Rolls back a transaction that is still open. */
void store_close(store *self);
/* Inside a run's folder, that of the other build's run, from `run --against`. */
#define AGAINST_FOLDER "against"

bool store_exists(const char *folder);

/* Records a failure of the caller's own, as if a statement had failed. */
void store_fail(store *self, ikb_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
ikb_status store_check(const store *self, ikb_error *error);

void store_begin(store *self);
/* Keeps all since store_begin(), or after a failure none of it. */
ikb_status store_commit(store *self, ikb_error *error);

/* ---- Facts: the table `run` ---- */

void store_set(store *self, const char *key, const char *value);
/* To free(); NULL if there is no such key. */
char *store_get(store *self, const char *key);
/* Sets a number, unless the stored one is larger. */
void store_set_at_least(store *self, const char *key, int64_t value);
/* How many command lines have written to the run. */
int store_command_count(store *self);

#endif
