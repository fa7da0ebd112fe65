#include "bench/store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/embedded.h"
#include "base/files.h"
#include "base/text.h"
#include "bench/store/sql.h"

enum { STORE_VERSION = 2 };

extern const embedded_file store_files[];

/* ---- Opening ---- */

bool store_exists(const char *folder) {
    char *path = formatted(NULL, "%s/results.db", folder[0] ? folder : ".");
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static ikb_status check_version(store *self, ikb_error *error) {
    long long version = sql_integer(self, "PRAGMA user_version", NULL);
    self->is_new = sql_integer(self, "SELECT COUNT(*) FROM sqlite_master", NULL) == 0;
    TRY(store_check(self, error));
    if (version > STORE_VERSION) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s/results.db has format version %lld, and this ikbench reads up to %d; use a "
                    "newer ikbench",
                    self->folder, version, STORE_VERSION);
    }
    if (version < 1 && !self->is_new) {
        return FAIL(error, IKB_BAD_INPUT, "%s/results.db was not written by ikbench", self->folder);
    }
    return IKB_OK;
}

static bool is_older(store *self) {
    return !self->is_new && sql_integer(self, "PRAGMA user_version", NULL) < STORE_VERSION;
}

/* Runs a script of store_files, which leaves the store in format `version`. */
static void apply(store *self, const char *name, int version) {
    char *script =
        formatted(NULL, "%s PRAGMA user_version = %d", embedded_text(store_files, name), version);
    sql_do_script(self, script);
    free(script);
}

/* upgrade-N.sql takes format N to the next. */
static void upgrade(store *self) {
    int found = (int)sql_integer(self, "PRAGMA user_version", NULL);
    for (int version = found; self->status == IKB_OK && version < STORE_VERSION; version++) {
        char name[32];
        snprintf(name, sizeof name, "upgrade-%d.sql", version);
        apply(self, name, version + 1);
    }
}

/* Refuses rows that no ikbench writes, and that the readers would divide by or loop over. */
static void check_rows(store *self) {
    char *fault =
        self->is_new ? NULL : sql_text(self, embedded_text(store_files, "damage.sql"), NULL);
    if (fault) {
        char *cause = formatted(NULL, "the file is damaged: %s", fault);
        sql_damaged(self, cause);
        free(cause);
    }
    free(fault);
}

static store unconnected(const char *folder) {
    store self = {NEW(NULL, connection, 1), folder};
    *self.connection = (connection){.lock = -1, .last_unit = INT64_MAX};
    return self;
}

ikb_status store_read(store *self, const char *folder, ikb_error *error) {
    *self = unconnected(folder);
    TRY(sql_connect(self, false, error));
    TRY(check_version(self, error));
    if (self->is_new) {
        return FAIL(error, IKB_BAD_INPUT, "%s holds no run: results.db is empty", folder);
    }
    if (is_older(self)) { /* a reader leaves the file as it is */
        sql_switch_to_copy(self);
        upgrade(self);
    }
    check_rows(self);
    self->connection->last_unit = sql_integer(self, "SELECT MAX(rowid) FROM units", NULL);
    return store_check(self, error);
}

ikb_status store_write(store *self, const char *folder, ikb_error *error) {
    *self = unconnected(folder);
    TRY(folders_make(folder, error));
    self->connection->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (self->connection->lock < 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s: %s", folder, strerror(errno));
    }
    /* Where a file system has no flock, SQLite's own locks and the tables' keys still hold. */
    if (flock(self->connection->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
        return FAIL(error, IKB_BAD_INPUT,
                    "another ikbench is writing to %s; wait for it, or choose another folder",
                    folder);
    }
    TRY(sql_connect(self, true, error));
    TRY(check_version(self, error));
    if (is_older(self)) { /* kept only if the writer's first transaction is */
        store_begin(self);
        upgrade(self);
    }
    check_rows(self);
    return store_check(self, error);
}

void store_close(store *self) {
    if (!self->connection) {
        return;
    }
    sql_disconnect(self);
    if (self->connection->lock >= 0) {
        close(self->connection->lock);
    }
    free(self->connection);
    *self = (store){0};
}

/* ---- Failures and transactions ---- */

void store_fail(store *self, ikb_status status, const char *format, ...) {
    if (self->status != IKB_OK) {
        return;
    }
    self->status = status;
    va_list values;
    va_start(values, format);
    vsnprintf(self->failure.message, sizeof self->failure.message, format, values);
    va_end(values);
}

ikb_status store_check(const store *self, ikb_error *error) {
    return self->status == IKB_OK ? IKB_OK : FAIL(error, self->status, "%s", self->failure.message);
}

void store_begin(store *self) {
    if (!sql_in_transaction(self)) {
        sql_do(self, "BEGIN IMMEDIATE", NULL);
    }
    if (self->is_new) {
        apply(self, "schema.sql", STORE_VERSION);
    }
}

ikb_status store_commit(store *self, ikb_error *error) {
    sql_do(self, "COMMIT", NULL);
    if (self->status == IKB_OK) {
        self->is_new = false;
    } else {
        sql_roll_back(self);
    }
    return store_check(self, error);
}

/* ---- Facts ---- */

void store_set(store *self, const char *key, const char *value) {
    sql_do(self, "INSERT OR REPLACE INTO run VALUES (?, ?)",
           SQL_VALUES(SQL_TEXT(key), SQL_TEXT(value)));
}

char *store_get(store *self, const char *key) {
    return sql_text(self, "SELECT value FROM run WHERE key = ?", SQL_VALUES(SQL_TEXT(key)));
}

void store_set_at_least(store *self, const char *key, int64_t value) {
    sql_do(self,
           "INSERT INTO run VALUES (?1, ?2) ON CONFLICT (key) DO UPDATE"
           " SET value = MAX(CAST(value AS INTEGER), ?2)",
           SQL_VALUES(SQL_TEXT(key), SQL_INT(value)));
}

int store_command_count(store *self) {
    return (int)sql_integer(self, "SELECT COUNT(*) FROM run WHERE key GLOB 'command*'", NULL);
}
