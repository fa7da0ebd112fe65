/* Scenarios for the loader's tests. All that these give lives until the test program ends. */
#ifndef IKBENCH_TESTS_LOADER_FIXTURES_H
#define IKBENCH_TESTS_LOADER_FIXTURES_H

#include "scenarios/loader/problems.h"
#include "solvers/core/error.h"
#include "solvers/core/geometry.h"
#include "tests/testing.h"

#define DEGREES (PI / 180)

/* Runs the tests in an empty folder with a space in its name. */
#define RUN_TESTS(tests) cmocka_run_group_tests(tests, enter_folder, leave_folder)
int enter_folder(void **state);
int leave_folder(void **state);

const char *printed(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Both make the file's folder if needed. */
void write_bytes(const char *path, const char *bytes, size_t length);
void write_text(const char *path, const char *text);
/* A file under the folder that the variable names. Skips the test where that is not set. */
const char *path_under(const char *variable, const char *name);

scenario_list load_all(const char *source, const scenario_overrides *overrides);
const scenario *load(const char *source, const scenario_overrides *overrides);
/* The scenario of a file `s.yaml` with this text. */
const scenario *scenario_of(const char *text);
/* Loading must give IKB_BAD_INPUT, with `words` in the message. */
void assert_load_refused(const char *source, const scenario_overrides *overrides,
                         const char *words);
void assert_text_refused(const char *text, const char *words);

problem_set problems_of(const scenario *from);
uint64_t hash_of(const scenario *from);
const ikb_joint *joint_named(const scenario *from, const char *name);
int pose_size_of(const scenario *from);
/* By the library's forward kinematics. */
frame link_frame(const ikb_rig *rig, const double *pose, const char *link);
bool is_within_limits(const ikb_rig *rig, const double *pose);

#endif
