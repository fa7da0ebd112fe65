/* The library's solvers and collision checkers. Each is in a capsule, and serves one thread at a
 * time. */
#include "extension.h"

#include <math.h>

static const char CAPSULE[] = "ikbench.worker";

typedef struct worker {
    ikb_solver *solver;   /* either this, */
    ikb_checker *checker; /* or this */
    PyObject *task_capsule;
    const task_handle *of;
    size_t most_solutions;
    bool busy;
    ikb_target *targets; /* room for those of the largest call so far */
    size_t room;
} worker;

static void free_worker(worker *self) {
    ikb_solver_destroy(self->solver);
    ikb_checker_destroy(self->checker);
    Py_DECREF(self->task_capsule);
    PyMem_Free(self->targets);
    PyMem_Free(self);
}

static void destroy_capsule(PyObject *capsule) {
    free_worker(PyCapsule_GetPointer(capsule, CAPSULE));
}

/* Without a spec, it is a checker. */
static PyObject *create_worker(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *task;
    const task_handle *of;
    ikb_solver_config config = ikb_default_solver_config();
    int single;
    Py_ssize_t most;
    if (!PyArg_ParseTuple(arguments, "Ozpn", &task, &config.spec, &single, &most) ||
        !task_argument(task, &of)) {
        return NULL;
    }
    config.precision = single ? IKB_F32 : IKB_F64;
    config.most_solutions = (size_t)most;
    worker *self = PyMem_Malloc(sizeof *self);
    if (!self) {
        return PyErr_NoMemory();
    }
    *self = (worker){.task_capsule = Py_NewRef(task), .of = of, .most_solutions = (size_t)most};
    ikb_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ikb_status status = config.spec ? ikb_solver_create(&self->solver, of->task, &config, &error)
                                    : ikb_checker_create(&self->checker, of->task, config.isa,
                                                         config.precision, &error);
    PyEval_RestoreThread(thread);
    PyObject *capsule = status == IKB_OK ? PyCapsule_New(self, CAPSULE, destroy_capsule)
                                         : raise_status(status, &error);
    if (!capsule) {
        free_worker(self);
    }
    return capsule;
}

static int worker_argument(PyObject *capsule, void *handle) {
    return (*(worker **)handle = PyCapsule_GetPointer(capsule, CAPSULE)) != NULL;
}

static bool is_ready(const worker *self, const void *instrument) {
    if (self->busy || !instrument) {
        PyErr_SetString(PyExc_RuntimeError, "this worker is in use, or is of the other kind");
    }
    return !self->busy && instrument;
}

static bool make_room(worker *self, size_t targets) {
    if (targets > self->room) {
        PyMem_Free(self->targets);
        self->targets = PyMem_Calloc(targets, sizeof *self->targets);
        self->room = self->targets ? targets : 0;
    }
    return targets <= self->room || PyErr_NoMemory();
}

/* In the order of solve()'s arguments. */
typedef struct solve_arrays {
    Py_buffer starts, targets, answers, results;
    Py_buffer obstacles, durations, blends, fk_poses, solutions, counts; /* each may be None */
} solve_arrays;

static bool arrays_fit(const solve_arrays *given, const worker *self, size_t count, int width) {
    const task_handle *of = self->of;
    size_t pose_bytes = of->pose_size * sizeof(double);
    if (self->most_solutions > 0 && (given->solutions.readonly || given->counts.readonly)) {
        PyErr_SetString(PyExc_ValueError, "a solver that lists needs arrays to write to");
        return false;
    }
    return holds_rows(&given->results, count, sizeof(ikb_result)) &&
           holds_rows(&given->starts, (size_t)given->starts.len == pose_bytes ? 1 : count,
                      pose_bytes) &&
           holds_rows(&given->answers, count, pose_bytes) &&
           holds_targets(&given->targets, count, of, width) &&
           may_hold_rows(&given->obstacles, count, of->problem_obstacles * sizeof(ikb_shape)) &&
           may_hold_rows(&given->durations, count, sizeof(double)) &&
           may_hold_rows(&given->blends, count, sizeof(double)) &&
           may_hold_rows(&given->fk_poses, count, pose_bytes) &&
           may_hold_rows(&given->solutions, count, self->most_solutions * pose_bytes) &&
           may_hold_rows(&given->counts, count, sizeof(int32_t));
}

static bool is_finite(const Py_buffer *buffer, const char *name, size_t row_size) {
    const double *values = buffer->buf;
    for (size_t i = 0; i < (size_t)buffer->len / sizeof *values; i++) {
        if (!isfinite(values[i])) {
            PyErr_Format(PyExc_ValueError, "row %zu of the %s is not finite", i / row_size, name);
            return false;
        }
    }
    return true;
}

/* The library would only leave such a problem unsolved. That is the rule for plugins too, so one
 * may pass on whatever it is given. */
static bool values_fit(const solve_arrays *given, const task_handle *of, int width) {
    return of->is_plugins ||
           (is_finite(&given->targets, "targets", of->goal_count * (size_t)width) &&
            is_finite(&given->starts, "starts", of->pose_size));
}

/* Needs no lock. A lone start is that of every problem. With no `frames`, there are no clips. */
static ikb_status solve_batch(worker *self, ikb_batch batch, const solve_arrays *given, int width,
                              size_t frames, ikb_error *error) {
    size_t pose_size = self->of->pose_size;
    bool is_shared = given->starts.len != given->answers.len;
    batch.starts = is_shared ? given->answers.buf : given->starts.buf;
    batch.targets = self->targets;
    batch.answers = given->answers.buf;
    batch.results = given->results.buf;
    batch.obstacles = given->obstacles.buf;
    batch.durations = given->durations.buf;
    batch.blends = given->blends.buf;
    batch.fk_poses = given->fk_poses.buf;
    batch.most_solutions = self->most_solutions;
    batch.solutions = self->most_solutions ? given->solutions.buf : NULL;
    batch.solution_counts = self->most_solutions ? given->counts.buf : NULL;
    for (size_t row = 0; is_shared && row < batch.count; row++) {
        memmove(batch.answers + row * pose_size, given->starts.buf, pose_size * sizeof(double));
    }
    widen_targets(self->targets, given->targets.buf, batch.count * self->of->goal_count, width);
    return frames ? ikb_solve_clips(self->solver, &batch, frames, error)
                  : ikb_solve_checked(self->solver, &batch, error);
}

static PyObject *solve(PyObject *module, PyObject *arguments) {
    (void)module;
    worker *self;
    solve_arrays given = {.solutions.readonly = true, .counts.readonly = true};
    ikb_batch batch = ikb_default_batch();
    int width;
    Py_ssize_t frames;
    unsigned long long seed;
    unsigned long long first_id;
    if (!PyArg_ParseTuple(arguments, "O&inKiKy*y*w*w*|z*z*z*z*z*z*", worker_argument, &self, &width,
                          &frames, &seed, &batch.budget, &first_id, &given.starts, &given.targets,
                          &given.answers, &given.results, &given.obstacles, &given.durations,
                          &given.blends, &given.fk_poses, &given.solutions, &given.counts)) {
        return NULL;
    }
    batch.count = (size_t)given.results.len / sizeof(ikb_result);
    batch.seed = seed;
    batch.first_id = first_id;
    PyObject *result = NULL;
    if (is_ready(self, self->solver) && arrays_fit(&given, self, batch.count, width) &&
        values_fit(&given, self->of, width) &&
        make_room(self, batch.count * self->of->goal_count)) {
        ikb_error error;
        self->busy = true;
        PyThreadState *thread = PyEval_SaveThread();
        ikb_status status = solve_batch(self, batch, &given, width, (size_t)frames, &error);
        PyEval_RestoreThread(thread);
        self->busy = false;
        result = none_or_raise(status, &error);
    }
    return RELEASING(result, &given.starts, &given.targets, &given.answers, &given.results,
                     &given.obstacles, &given.durations, &given.blends, &given.fk_poses,
                     &given.solutions, &given.counts);
}

static PyObject *check_poses(PyObject *module, PyObject *arguments) {
    (void)module;
    worker *self;
    Py_buffer poses;
    Py_buffer obstacles;
    Py_buffer collides;
    if (!PyArg_ParseTuple(arguments, "O&y*z*w*", worker_argument, &self, &poses, &obstacles,
                          &collides)) {
        return NULL;
    }
    size_t count = (size_t)collides.len / sizeof(bool);
    PyObject *result = NULL;
    if (is_ready(self, self->checker) &&
        holds_rows(&poses, count, self->of->pose_size * sizeof(double)) &&
        may_hold_rows(&obstacles, count, self->of->problem_obstacles * sizeof(ikb_shape))) {
        ikb_error error;
        self->busy = true;
        PyThreadState *thread = PyEval_SaveThread();
        ikb_status status =
            ikb_check_poses(self->checker, poses.buf, obstacles.buf, count, collides.buf, &error);
        PyEval_RestoreThread(thread);
        self->busy = false;
        result = none_or_raise(status, &error);
    }
    return RELEASING(result, &poses, &obstacles, &collides);
}

PyMethodDef solving_functions[] = {{"create_worker", create_worker, METH_VARARGS},
                                   {"solve", solve, METH_VARARGS},
                                   {"check_poses", check_poses, METH_VARARGS},
                                   {0}};
