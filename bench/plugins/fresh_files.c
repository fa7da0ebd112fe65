#include "bench/plugins/fresh_files.h"

#include <assert.h>
#include <unistd.h>

#include "solvers/support/error.h"

ikb_status fresh_open(FILE **out, fresh_files *set, const char *folder, const char *name,
                      ikb_error *error) {
    assert(set->count < FRESH_FILE_LIMIT);
    if (!folder[0]) {
        return FAIL(error, IKB_BAD_INPUT, "the folder's name is empty");
    }
    const char *path = region_format(&set->memory, "%s/%s", folder, name);
    if (access(path, F_OK) == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s is there already; choose another folder with --out",
                    path);
    }
    TRY(output_open(&set->files[set->count], &set->memory, folder, name, "", error));
    *out = set->files[set->count++].out;
    return IKB_OK;
}

ikb_status fresh_finish(fresh_files *set, ikb_status status, ikb_error *error) {
    for (int i = 0; i < set->count; i++) {
        if (status == IKB_OK) {
            status = output_close(&set->files[i], error);
        } else {
            (void)fclose(set->files[i].out);
            unlink(set->files[i].draft);
        }
    }
    region_free(&set->memory);
    return status;
}
