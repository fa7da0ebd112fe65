/* A folder of files for one test program, as cmocka group fixtures. */
#ifndef IKBENCH_TESTS_FORMATS_SCRATCH_H
#define IKBENCH_TESTS_FORMATS_SCRATCH_H

#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/testing.h"

/* Makes the folder the working one. */
static inline int scratch_enter(void **state) {
    char *folder;
    const char *parent = getenv("TMPDIR");
    if (asprintf(&folder, "%s/ikbench-formats-XXXXXX", parent ? parent : "/tmp") < 0) {
        return -1;
    }
    *state = folder;
    return mkdtemp(folder) ? chdir(folder) : -1;
}

static inline int scratch_remove_entry(const char *path, const struct stat *about, int kind,
                                       struct FTW *place) {
    (void)about, (void)kind, (void)place;
    return remove(path);
}

static inline int scratch_leave(void **state) {
    int result = nftw(*state, scratch_remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return result;
}

static inline FILE *scratch_create(const char *name) {
    FILE *file = fopen(name, "we");
    if (!file) {
        fail_test("cannot create %s", name);
    }
    return file;
}

/* Gives `name`. */
static inline const char *scratch_write(const char *name, const char *text) {
    FILE *file = scratch_create(name);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return name;
}

#endif
