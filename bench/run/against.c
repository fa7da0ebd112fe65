#include "bench/run/against.h"

#include <stdio.h>
#include <unistd.h>

#include "base/process.h"
#include "base/text.h"
#include "bench/run/builds.h"
#include "bench/run/machine.h"
#include "bench/run/plan.h"
#include "scenarios/loader/clips.h"

/* Gives the start of what the program prints, which is nothing if it fails. */
static ikb_status ask(const char **answer, other_build *self, const char *const *words,
                      ikb_error *error) {
    enum { MOST_READ = 1 << 14 };
    FILE *output = tmpfile();
    if (!output) {
        return FAIL(error, IKB_FAILED, "cannot make a temporary file");
    }
    pid_t child;
    int failure =
        process_start(&child, self->side.program, words, (process_setup){.output = fileno(output)});
    char *text = NEW(&self->memory, char, MOST_READ + 1);
    if (!failure && process_wait(child) == 0 && fseek(output, 0, SEEK_SET) == 0) {
        text[fread(text, 1, MOST_READ, output)] = '\0';
    }
    (void)fclose(output);
    *answer = text;
    return failure ? FAIL(error, IKB_BAD_INPUT, "--against %s: %s", self->side.program,
                          strerror(failure))
                   : IKB_OK;
}

static ikb_status identify(other_build *self, ikb_error *error) {
    const char *answer;
    char version[64];
    TRY(ask(&answer, self, (const char *[]){"ikbench", "--version", NULL}, error));
    if (sscanf(answer, "ikbench %63s", version) != 1) {
        return FAIL(error, IKB_BAD_INPUT, "--against %s: this is not an ikbench program",
                    self->side.program);
    }
    self->version = formatted(&self->memory, "%s", version);
    TRY(ask(&answer, self, (const char *[]){"ikbench", "run", "--help", NULL}, error));
    self->is_first_release = !strstr(answer, "--against");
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
    return identify(self, error);
}

ikb_status other_build_plan(variant_list *theirs, const other_build *self, const variant_list *ours,
                            const scenario *of, double timeout, ikb_error *error) {
    bool cannot_follow = self->is_first_release && scenario_animated_values(of).count > 0;
    for (int i = 0; i < ours->count; i++) {
        variant each = ours->items[i];
        each.options = NULL; /* its defaults, and what it takes, may differ */
        each.skipped = cannot_follow ? "it cannot follow a clip that animates held bones" : NULL;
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
