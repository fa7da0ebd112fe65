/* Suites, their scenarios and their problems. */
#include "extension.h"

#include <stddef.h>

static const char SUITE[] = "ikbench.suite";
static const char PROBLEMS[] = "ikbench.problems";

#define OPTION(name)                                                                               \
    { #name, offsetof(ikbs_load_options, name) }
static const struct {
    const char *name;
    size_t offset;
} TEXT_OPTIONS[] = {OPTION(rig),      OPTION(base),     OPTION(targets),       OPTION(columns),
                    OPTION(start),    OPTION(tol_pos),  OPTION(tol_rot),       OPTION(count),
                    OPTION(seed),     OPTION(clip),     OPTION(bvh_positions), OPTION(match),
                    OPTION(offset),   OPTION(starts),   OPTION(srdf),          OPTION(spheres),
                    OPTION(scene),    OPTION(problems), OPTION(terrain),       OPTION(terrain_size),
                    OPTION(retarget), OPTION(grid),     OPTION(orientations)};

static bool read_text_option(ikbs_load_options *options, PyObject *pair) {
    const char *name;
    const char *text;
    if (!PyArg_Parse(pair, "(sy)", &name, &text)) {
        return false;
    }
    for (size_t i = 0; i < Py_ARRAY_LENGTH(TEXT_OPTIONS); i++) {
        if (strcmp(name, TEXT_OPTIONS[i].name) == 0) {
            memcpy((char *)options + TEXT_OPTIONS[i].offset, &text, sizeof text);
            return true;
        }
    }
    PyErr_Format(PyExc_TypeError, "there is no setting named '%s'", name);
    return false;
}

static void note_warning(void *list, const char *message) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *text = text_object(message);
    if (!text || PyList_Append(list, text) != 0) {
        PyErr_WriteUnraisable(list);
    }
    Py_XDECREF(text);
    PyGILState_Release(state);
}

static PyObject *describe_scenario(PyObject *suite, const ikbs_scenario *scenario) {
    PyObject *solvers = PyTuple_New(scenario->solver_count);
    for (int i = 0; solvers && i < scenario->solver_count; i++) {
        PyObject *spec = text_object(scenario->solvers[i]);
        if (!spec || PyTuple_SetItem(solvers, i, spec) != 0) {
            Py_CLEAR(solvers);
        }
    }
    return Py_BuildValue(
        "{sN sN sN sK si sd sN sN}", "name", text_object(scenario->name), "description",
        text_object(scenario->description), "solvers", solvers, "count",
        (unsigned long long)scenario->count, "frames", scenario->frames, "frame_time",
        scenario->frame_time, "starts_from_animation",
        PyBool_FromLong(scenario->starts_from_animation != 0), "task",
        task_capsule((task_handle){.suite = Py_NewRef(suite), .scenario = scenario}));
}

static void destroy_suite(PyObject *capsule) {
    ikbs_suite_destroy(PyCapsule_GetPointer(capsule, SUITE));
}

static PyObject *load_with(const char *source, const ikbs_load_options *options) {
    ikbs_suite *suite;
    ikb_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ikb_status status = ikbs_suite_load(&suite, source, options, &error);
    PyEval_RestoreThread(thread);
    PyObject *capsule = status == IKB_OK ? PyCapsule_New(suite, SUITE, destroy_suite)
                                         : raise_status(status, &error);
    if (!capsule) {
        ikbs_suite_destroy(suite);
        return NULL;
    }
    PyObject *list = PyList_New(ikbs_suite_count(suite));
    for (int i = 0; list && i < ikbs_suite_count(suite); i++) {
        PyObject *facts = describe_scenario(capsule, ikbs_suite_scenario(suite, i));
        if (!facts || PyList_SetItem(list, i, facts) != 0) {
            Py_CLEAR(list);
        }
    }
    Py_DECREF(capsule);
    return list;
}

static PyObject *load_suite(PyObject *module, PyObject *arguments) {
    (void)module;
    ikbs_load_options options = ikbs_default_load_options();
    const char *source;
    PyObject *texts;
    PyObject *tips;
    int track;
    int self_collision;
    if (!PyArg_ParseTuple(arguments, "yO!O!ppO!", &source, &PyTuple_Type, &texts, &PyTuple_Type,
                          &tips, &track, &self_collision, &PyList_Type, &options.warn_context)) {
        return NULL;
    }
    for (Py_ssize_t i = 0; i < PyTuple_Size(texts); i++) {
        if (!read_text_option(&options, PyTuple_GetItem(texts, i))) {
            return NULL;
        }
    }
    const char **names = PyMem_Calloc((size_t)PyTuple_Size(tips) + 1, sizeof *names);
    if (!names) {
        return PyErr_NoMemory();
    }
    while (options.tip_count < PyTuple_Size(tips) &&
           PyArg_Parse(PyTuple_GetItem(tips, options.tip_count), "s", &names[options.tip_count])) {
        options.tip_count++;
    }
    options.tips = names;
    options.track = track;
    options.self_collision = self_collision;
    options.warn = note_warning;
    PyObject *list = PyErr_Occurred() ? NULL : load_with(*source ? source : NULL, &options);
    PyMem_Free(names);
    return list;
}

/* The capsule's context is that of their task, which keeps the scenario alive. */
static void destroy_problems(PyObject *capsule) {
    ikbs_problems_destroy(PyCapsule_GetPointer(capsule, PROBLEMS));
    Py_XDECREF((PyObject *)PyCapsule_GetContext(capsule));
}

int problems_argument(PyObject *capsule, const ikbs_problems **problems, const task_handle **of) {
    *problems = PyCapsule_GetPointer(capsule, PROBLEMS);
    return *problems && task_argument(PyCapsule_GetContext(capsule), of);
}

static PyObject *copy_rows(const void *rows, size_t count, size_t row_bytes) {
    return rows ? PyBytes_FromStringAndSize(rows, (Py_ssize_t)(count * row_bytes))
                : Py_NewRef(Py_None);
}

/* Takes over `capsule`. */
static PyObject *describe_problems(PyObject *capsule, const ikbs_problems *problems,
                                   const task_handle *of) {
    const ikb_batch *batch = problems->batch;
    size_t count = batch->count;
    size_t pose_bytes = of->pose_size * sizeof(double);
    return Py_BuildValue(
        "{sN sK sN sN sN sN sN sN sN}", "handle", capsule, "seed", (unsigned long long)batch->seed,
        "starts", copy_rows(batch->starts, count, pose_bytes), "targets",
        copy_rows(batch->targets, count, of->goal_count * sizeof(ikb_target)), "true_poses",
        copy_rows(problems->true_poses, count, pose_bytes), "obstacles",
        copy_rows(batch->obstacles, count, of->problem_obstacles * sizeof(ikb_shape)), "durations",
        copy_rows(batch->durations, count, sizeof(double)), "blends",
        copy_rows(batch->blends, count, sizeof(double)), "fk_poses",
        copy_rows(batch->fk_poses, count, pose_bytes));
}

static PyObject *generate_problems(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *task;
    const task_handle *of;
    unsigned long long first;
    unsigned long long count;
    if (!PyArg_ParseTuple(arguments, "OKK", &task, &first, &count) || !task_argument(task, &of)) {
        return NULL;
    }
    if (!of->scenario) {
        return PyErr_Format(PyExc_ValueError, "this task belongs to no scenario");
    }
    ikbs_problems *problems;
    ikb_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ikb_status status = ikbs_problems_generate(&problems, of->scenario, first, count, &error);
    PyEval_RestoreThread(thread);
    PyObject *capsule = status == IKB_OK ? PyCapsule_New(problems, PROBLEMS, destroy_problems)
                                         : raise_status(status, &error);
    if (!capsule) {
        ikbs_problems_destroy(problems);
        return NULL;
    }
    PyCapsule_SetContext(capsule, Py_NewRef(task));
    return describe_problems(capsule, problems, of);
}

PyMethodDef scenario_functions[] = {{"load_suite", load_suite, METH_VARARGS},
                                    {"generate_problems", generate_problems, METH_VARARGS},
                                    {0}};
