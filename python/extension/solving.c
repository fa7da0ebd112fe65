/* The library's solvers. Each is in a capsule, and serves one thread at a time. */
#include "extension.h"

static const char CAPSULE[] = "ikbench.solver";

/* Enough that lanes seldom run empty, and few enough that the widened targets stay in cache. */
enum { CHUNK_TARGETS = 8192 };

typedef struct solver_handle {
    ikb_solver *solver;
    PyObject *task_capsule; /* kept alive for the solver */
    const task_handle *of;
    bool busy;
    size_t chunk;
    ikb_target targets[];
} solver_handle;

static void free_handle(solver_handle *self) {
    ikb_solver_destroy(self->solver);
    Py_DECREF(self->task_capsule);
    PyMem_Free(self);
}

static void destroy_capsule(PyObject *capsule) {
    free_handle(PyCapsule_GetPointer(capsule, CAPSULE));
}

static PyObject *create_solver(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *task;
    const task_handle *of;
    ikb_solver_config config = ikb_default_solver_config();
    int single;
    if (!PyArg_ParseTuple(arguments, "Osp", &task, &config.spec, &single) ||
        !task_argument(task, &of)) {
        return NULL;
    }
    config.precision = single ? IKB_F32 : IKB_F64;
    size_t chunk = CHUNK_TARGETS / of->goal_count + 1;
    solver_handle *self = PyMem_Malloc(sizeof *self + chunk * of->goal_count * sizeof(ikb_target));
    if (!self) {
        return PyErr_NoMemory();
    }
    *self = (solver_handle){.task_capsule = Py_NewRef(task), .of = of, .chunk = chunk};
    ikb_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ikb_status status = ikb_solver_create(&self->solver, of->task, &config, &error);
    PyEval_RestoreThread(thread);
    PyObject *capsule = status == IKB_OK ? PyCapsule_New(self, CAPSULE, destroy_capsule)
                                         : raise_status(status, &error);
    if (!capsule) {
        free_handle(self);
    }
    return capsule;
}

static int idle_solver_argument(PyObject *capsule, void *handle) {
    solver_handle *found = *(solver_handle **)handle = PyCapsule_GetPointer(capsule, CAPSULE);
    if (found && found->busy) {
        PyErr_SetString(PyExc_RuntimeError, "another thread is using this solver");
        return false;
    }
    return found != NULL;
}

/* `whole` has everything but its targets. With `one_start`, that is the start of every problem. */
static ikb_status solve_in_chunks(solver_handle *self, ikb_batch whole, bool one_start,
                                  const double *targets, int width, ikb_error *error) {
    const task_handle *of = self->of;
    const double *start = whole.starts;
    whole.starts = one_start ? whole.answers : whole.starts;
    ikb_status status = IKB_OK;
    for (size_t first = 0; status == IKB_OK && first < whole.count; first += self->chunk) {
        ikb_batch part = ikb_default_batch();
        ikb_batch_slice(&part, &whole, of->task, first, Py_MIN(self->chunk, whole.count - first));
        for (size_t row = 0; one_start && row < part.count; row++) {
            memmove(part.answers + row * of->pose_size, start, of->pose_size * sizeof *start);
        }
        widen_targets(self->targets, targets + first * of->goal_count * (size_t)width,
                      part.count * of->goal_count, width);
        part.targets = self->targets;
        status = ikb_solve_checked(self->solver, &part, error);
    }
    return status;
}

static PyObject *solve(PyObject *module, PyObject *arguments) {
    (void)module;
    solver_handle *self;
    Py_buffer starts;
    Py_buffer targets;
    Py_buffer answers;
    Py_buffer results;
    int width;
    unsigned long long seed;
    unsigned long long first_id;
    if (!PyArg_ParseTuple(arguments, "O&y*y*iw*w*KK", idle_solver_argument, &self, &starts,
                          &targets, &width, &answers, &results, &seed, &first_id)) {
        return NULL;
    }
    ikb_batch whole = ikb_default_batch();
    whole.count = (size_t)results.len / sizeof(ikb_result);
    whole.starts = starts.buf;
    whole.answers = answers.buf;
    whole.results = results.buf;
    whole.seed = seed;
    whole.first_id = first_id;
    size_t pose_bytes = self->of->pose_size * sizeof(double);
    bool one_start = (size_t)starts.len == pose_bytes;
    PyObject *result = NULL;
    if (holds_rows(&results, whole.count, sizeof(ikb_result)) &&
        holds_rows(&starts, one_start ? 1 : whole.count, pose_bytes) &&
        holds_rows(&answers, whole.count, pose_bytes) &&
        holds_targets(&targets, whole.count, self->of, width)) {
        ikb_error error;
        self->busy = true;
        PyThreadState *thread = PyEval_SaveThread();
        ikb_status status = solve_in_chunks(self, whole, one_start, targets.buf, width, &error);
        PyEval_RestoreThread(thread);
        self->busy = false;
        result = none_or_raise(status, &error);
    }
    return RELEASING(result, &starts, &targets, &answers, &results);
}

PyMethodDef solving_functions[] = {
    {"create_solver", create_solver, METH_VARARGS}, {"solve", solve, METH_VARARGS}, {0}};
