#include "base/output_file.h"

#include <dirent.h>
#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "base/files.h"
#include "base/text.h"

static ikb_status cannot_write(const char *path, ikb_error *error) {
    bool misnamed = errno == ENOENT || errno == ENOTDIR || errno == EISDIR || errno == ENAMETOOLONG;
    return FAIL(error, misnamed ? IKB_BAD_INPUT : IKB_FAILED, "cannot write %s: %s", path,
                strerror(errno));
}

/* Drafts of this file by processes that were killed. */
static void remove_dead_drafts(const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    DIR *listing = opendir(folder);
    size_t length = strlen(name);
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        if (strncmp(entry->d_name, name, length) != 0 || entry->d_name[length] != '.') {
            continue;
        }
        char *rest;
        long writer = strtol(entry->d_name + length + 1, &rest, 10);
        if (writer > 0 && writer <= INT_MAX && strcmp(rest, ".part") == 0 &&
            kill((pid_t)writer, 0) != 0 && errno == ESRCH) {
            unlinkat(dirfd(listing), entry->d_name, 0);
        }
    }
    if (listing) {
        closedir(listing);
    }
}

ikb_status output_open(output_file *file, const char *path, ikb_error *error) {
    remove_dead_drafts(path);
    (void)snprintf(file->path, sizeof file->path, "%s", path);
    (void)snprintf(file->draft, sizeof file->draft, "%s.%ld.part", path, (long)getpid());
    file->out = fopen(file->draft, "wbe");
    return file->out ? IKB_OK : cannot_write(path, error);
}

ikb_status output_open_in(output_file *file, const char *folder, const char *name,
                          const char *suffix, ikb_error *error) {
    char *path = text_print(NULL, "%s/%s%s", folder, name, suffix);
    if (!path) {
        return FAIL_MEMORY(error);
    }
    char *slash = strrchr(path, '/');
    *slash = '\0';
    (void)folders_make(path, NULL); /* whatever goes wrong here, opening the file reports */
    *slash = '/';
    ikb_status status = output_open(file, path, error);
    free(path);
    return status;
}

ikb_status output_close(output_file *file, ikb_status status, ikb_error *error) {
    bool written = !ferror(file->out);
    written = fclose(file->out) == 0 && written;
    if (status == IKB_OK && (!written || rename(file->draft, file->path) != 0)) {
        status = cannot_write(file->path, error);
    }
    if (status != IKB_OK) {
        unlink(file->draft);
    }
    return status;
}
