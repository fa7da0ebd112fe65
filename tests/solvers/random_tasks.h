/* Random tasks of every kind that the library takes, with targets that a known pose meets. */
#ifndef IKBENCH_TESTS_SOLVERS_RANDOM_TASKS_H
#define IKBENCH_TESTS_SOLVERS_RANDOM_TASKS_H

#include "tests/solvers/fixtures.h"

typedef struct random_task {
    trial trial;
    double *witnesses; /* a pose for each problem, within the limits and the tolerances */
    bool is_exact;     /* the witnesses have no error */
} random_task;

/* What a task may have beside whole goals on the world. */
enum {
    WITH_TOOLS = 1,
    WITH_ANY_BASE = 2,
    WITH_AXES = 4,
    WITH_RANGES = 8,
    WITH_TOLERANCES = 16,
    WITH_RELATIVE_GOALS = 32,
    WITH_EVERYTHING = 63
};

/* The same for the same number and extras. With several extras, each goal has each by chance. */
random_task random_task_create(uint64_t number, size_t problems, unsigned extras);
void random_task_destroy(random_task *self);
/* One line that says what kind of task it is. */
void random_task_print(const random_task *self);

#endif
