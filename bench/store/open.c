/* Opens, locks and closes a run's folder. */
#include "bench/store/open.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "bench/store/records.h"
#include "bench/store/sql.h"
#include "solvers/core/error.h"

enum { BUSY_WAIT_MS = 120000 }; /* a reader and the writer wait this long for each other */

char *store_path(const char *folder, const char *name) {
    /* SQLite would take a path that starts with "file:" for a URI. */
    return sqlite3_mprintf("%s%s/%s", folder[0] == '/' ? "" : "./", folder, name);
}

bool store_exists(const char *folder) {
    char *path = store_path(folder, "results.db");
    bool exists = path && access(path, F_OK) == 0;
    sqlite3_free(path);
    return exists;
}

static ikb_status check_version(store *self, ikb_error *error) {
    long long version = store_integer(self, "PRAGMA user_version", NULL);
    self->is_new = store_integer(self, "SELECT COUNT(*) FROM sqlite_master", NULL) == 0;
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

/* Readers ask for write access too, so that they can roll back the transaction of a run that was
 * killed. SQLite falls back to reading where it may not write. */
static ikb_status connect(store *self, int flags, ikb_error *error) {
    char *path = store_path(self->folder, "results.db");
    if (!path) {
        return FAIL_MEMORY(error);
    }
    int code = sqlite3_open_v2(path, &self->connection->db, SQLITE_OPEN_READWRITE | flags, NULL);
    sqlite3_free(path);
    if (code != SQLITE_OK) {
        return FAIL(error, IKB_BAD_INPUT, "%s%s: cannot open results.db: %s", self->folder,
                    flags ? "" : " holds no run",
                    strerror(sqlite3_system_errno(self->connection->db)));
    }
    sqlite3_busy_timeout(self->connection->db, BUSY_WAIT_MS);
    return check_version(self, error);
}

static store unconnected(const char *folder) {
    store self = {NEW(NULL, struct connection, 1), folder};
    *self.connection = (struct connection){.lock = -1, .last_unit = INT64_MAX};
    return self;
}

ikb_status store_read(store *self, const char *folder, ikb_error *error) {
    *self = unconnected(folder);
    TRY(connect(self, 0, error));
    if (self->is_new) {
        return FAIL(error, IKB_BAD_INPUT, "%s holds no run: results.db is empty", folder);
    }
    self->connection->last_unit = store_integer(self, "SELECT MAX(rowid) FROM units", NULL);
    return store_check(self, error);
}

ikb_status store_open(sqlite3 **db, const char *folder, ikb_error *error) {
    store opened;
    ikb_status status = store_read(&opened, folder, error);
    *db = NULL;
    if (status == IKB_OK) {
        *db = opened.connection->db;
        opened.connection->db = NULL;
    }
    store_close(&opened);
    return status;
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
    return connect(self, SQLITE_OPEN_CREATE, error);
}

void store_close(store *self) {
    if (!self->connection) {
        return;
    }
    sqlite3_finalize(self->connection->recent);
    sqlite3_close(self->connection->db);
    if (self->connection->lock >= 0) {
        close(self->connection->lock);
    }
    free(self->connection);
    *self = (store){0};
}
