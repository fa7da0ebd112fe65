/* Any bytes as one file of a small robot's collision model. What loads must then make a problem. */
#ifndef IKBENCH_TESTS_MODEL_FUZZ_H
#define IKBENCH_TESTS_MODEL_FUZZ_H

#include <sys/mman.h>
#include <unistd.h>

#include "scenarios/loader/problems.h"
#include "tests/formats/fuzz/fuzz.h"

/* The file is in memory, in a folder that has no other files to refer to. */
static inline int fuzz_model_file(const char *key, const uint8_t *data, size_t size) {
    if (strcmp(key, "spheres") == 0 && memchr(data, '/', size)) {
        return 0; /* it can name another file */
    }
    int file = memfd_create(key, MFD_CLOEXEC);
    PROMISE(file >= 0 && write(file, data, size) == (ssize_t)size);
    char text[200];
    (void)snprintf(text, sizeof text,
                   "{name: a, rig: ur5, goals: {tip: wrist_1_link}, targets: {from: ball},"
                   " collisions: {%s: /proc/self/fd/%d}}",
                   key, file);
    scenario *loaded;
    ikb_error error = {""};
    if (fuzz_accepted(scenario_parse(&loaded, text, &error), &error, "")) {
        problem_set set;
        PROMISE(loaded->collision_model && problems_generate(&set, loaded, 0, 2, &error) == IKB_OK);
        problem_set_free(&set);
        scenario_destroy(loaded);
    }
    close(file);
    return 0;
}

#endif
