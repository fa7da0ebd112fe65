#include "bench/run/against.h"

#include <stdio.h>
#include <unistd.h>

#include "base/process.h"
#include "base/text.h"
#include "bench/run/builds.h"
#include "bench/run/machine.h"
#include "bench/run/plan.h"

static ikb_status ask_version(other_build *self, ikb_error *error) {
    const char *program = self->side.program;
    FILE *output = tmpfile();
    if (!output) {
        return FAIL(error, IKB_FAILED, "cannot make a temporary file");
    }
    pid_t child;
    int failure = process_start(&child, program, (const char *[]){program, "--version", NULL},
                                (process_setup){.output = fileno(output)});
    char version[64];
    bool answered = !failure && process_wait(child) == 0 && fseek(output, 0, SEEK_SET) == 0 &&
                    fscanf(output, "ikbench %63s", version) == 1;
    (void)fclose(output);
    if (!answered) {
        return FAIL(error, IKB_BAD_INPUT, "--against %s: %s", program,
                    failure ? strerror(failure) : "this is not an ikbench program");
    }
    self->version = formatted(&self->memory, "%s", version);
    return IKB_OK;
}

ikb_status other_build_find(other_build *self, const char *program, ikb_error *error) {
    char *path = realpath(program, NULL);
    if (!path) {
        return FAIL(error, IKB_BAD_INPUT,
                    "--against %s: no such file; give the path of another ikbench program",
                    program);
    }
    self->side = (run_side){&self->store, formatted(&self->memory, "%s", path), machine_describe()};
    free(path);
    self->side.machine.compiler = "compiler unknown";
    self->side.machine.build = self->side.program;
    self->side.machine.blas = "unknown";
    return ask_version(self, error);
}

ikb_status other_build_plan(variant_list *theirs, const other_build *self, const variant_list *ours,
                            const scenario *of, double timeout, ikb_error *error) {
    for (int i = 0; i < ours->count; i++) {
        variant each = ours->items[i];
        each.options = each.skipped = NULL; /* its defaults, and what it takes, may differ */
        TRY(variant_list_add(theirs, &each, error));
    }
    TRY(builds_identify(theirs, self->side.program, error));
    return plan_probe(theirs, of, self->side.program, timeout, error);
}

ikb_status other_build_open(other_build *self, const char *our_folder, ikb_error *error) {
    const char *folder = formatted(&self->memory, "%s/" AGAINST_FOLDER, our_folder);
    TRY(store_write(&self->store, folder, error));
    return self->store.is_new ? IKB_OK
                              : FAIL(error, IKB_BAD_INPUT,
                                     "%s already holds a run; choose another folder", folder);
}

void other_build_close(other_build *self) {
    store_close(&self->store);
    arena_free(self->memory);
}
