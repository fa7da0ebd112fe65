#include "bench/report/output/files.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "solvers/support/error.h"

static ikb_status cannot_write(const output_file *file, ikb_error *error) {
    bool misnamed = errno == ENOTDIR || errno == EISDIR || errno == ENAMETOOLONG;
    return FAIL(error, misnamed ? IKB_BAD_INPUT : IKB_FAILED, "cannot write %s: %s", file->path,
                strerror(errno));
}

ikb_status output_open(output_file *file, region *memory, const char *folder, const char *name,
                       const char *suffix, ikb_error *error) {
    char *path = region_format(memory, "%s/%s%s", folder, name, suffix);
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(path, 0777); /* whatever goes wrong here, opening the file reports */
        *slash = '/';
    }
    file->path = path;
    file->draft = region_format(memory, "%s.%ld.part", path, (long)getpid());
    file->out = fopen(file->draft, "w");
    return file->out ? IKB_OK : cannot_write(file, error);
}

ikb_status output_close(output_file *file, ikb_error *error) {
    bool failed = ferror(file->out);
    if (fclose(file->out) != 0 || failed || rename(file->draft, file->path) != 0) {
        ikb_status status = cannot_write(file, error);
        unlink(file->draft);
        return status;
    }
    return IKB_OK;
}
