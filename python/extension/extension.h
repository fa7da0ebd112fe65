/* What the files of ikbench._core share. _core.pyi states each function's arguments.
 *
 * Arrays arrive as contiguous bytes. The package checks their shapes and types, for the sake of its
 * messages; here only their lengths are checked, so that no call can reach outside them. */
#ifndef IKBENCH_EXTENSION_H
#define IKBENCH_EXTENSION_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <ikbench/collisions.h>
#include <ikbench/plugin.h>
#include <ikbench/scenarios.h>

/* Each file's functions; module.c adds them to the module. */
extern PyMethodDef describing_functions[], hosting_functions[], judging_functions[],
    kinematics_functions[], scenario_functions[], solving_functions[], task_functions[];

/* Raises the exception that stands for `status`, and gives NULL. */
PyObject *raise_status(ikb_status status, const ikb_error *error);
/* None, or else as raise_status(). */
PyObject *none_or_raise(ikb_status status, const ikb_error *error);
/* From UTF-8, in which a file's stray bytes do no harm. None for NULL. */
PyObject *text_object(const char *text);

/* Releases the buffers, and gives `result`. */
#define RELEASING(result, ...) releasing(result, (Py_buffer *[]){__VA_ARGS__, NULL})
PyObject *releasing(PyObject *result, Py_buffer *const *buffers);
/* Whether the buffer is exactly so many aligned rows. Raises if not. */
bool holds_rows(const Py_buffer *buffer, size_t count, size_t row_bytes);
/* The same, for a buffer that may be None. */
bool may_hold_rows(const Py_buffer *buffer, size_t count, size_t row_bytes);

/* What a task's capsule holds. */
typedef struct task_handle {
    const ikb_task *task;
    const ikb_rig *rig; /* the task's */
    size_t pose_size, goal_count, problem_obstacles;
    /* Either the task is a scenario's, or it is the handle's own. */
    PyObject *suite; /* the capsule that keeps the scenario alive */
    const ikbs_scenario *scenario;
    ikb_task *owned;
    bool is_plugins; /* it was made for a solver in Python */
} task_handle;

/* Takes over what `filled` owns, and works out its rig and sizes. */
PyObject *task_capsule(task_handle filled);
/* For "O&": from a capsule to a `const task_handle *`. */
int task_argument(PyObject *capsule, void *handle);

/* Targets arrive as the first `width` numbers of an ikb_target: 3, 7 or all 10. */
bool holds_targets(const Py_buffer *buffer, size_t count, const task_handle *of, int width);
void widen_targets(ikb_target *targets, const double *rows, size_t count, int width);

/* From a capsule of scenario.c's to its `const ikbs_problems *`, and the task of those. */
int problems_argument(PyObject *capsule, const ikbs_problems **problems, const task_handle **of);

#endif
