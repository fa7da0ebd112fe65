#include "base/fresh_files.h"

#include <assert.h>
#include <unistd.h>

#include "solvers/core/error.h"

ikb_status fresh_open(FILE **out, fresh_files *set, const char *folder, const char *name,
                      ikb_error *error) {
    assert(set->count < FRESH_FILE_LIMIT);
    if (!folder[0]) {
        return FAIL(error, IKB_BAD_INPUT, "the folder's name is empty");
    }
    const char *path = formatted(&set->memory, "%s/%s", folder, name);
    if (access(path, F_OK) == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s is there already; choose another folder with --out",
                    path);
    }
    TRY(output_open_in(&set->files[set->count], folder, name, "", error));
    *out = set->files[set->count++].out;
    return IKB_OK;
}

ikb_status fresh_finish(fresh_files *set, ikb_status status, ikb_error *error) {
    for (int i = 0; i < set->count; i++) {
        status = output_close(&set->files[i], status, error);
    }
    arena_free(set->memory);
    return status;
}
