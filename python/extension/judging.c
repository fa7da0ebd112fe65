/* The judge. */
#include "extension.h"

#define VERDICT_FORMAT "w*w*w*w*"
#define VERDICT_ARRAYS(given)                                                                      \
    &(given).outcomes, &(given).position_errors, &(given).rotation_errors, &(given).clearances

typedef struct verdict_arrays {
    Py_buffer outcomes, position_errors, rotation_errors, clearances;
} verdict_arrays;

static bool read_verdicts(ikbs_verdicts *verdicts, const verdict_arrays *given, size_t count) {
    *verdicts = ikbs_default_verdicts();
    verdicts->outcomes = given->outcomes.buf;
    verdicts->position_errors = given->position_errors.buf;
    verdicts->rotation_errors = given->rotation_errors.buf;
    verdicts->clearances = given->clearances.buf;
    return holds_rows(&given->outcomes, count, sizeof(int32_t)) &&
           holds_rows(&given->position_errors, count, sizeof(double)) &&
           holds_rows(&given->rotation_errors, count, sizeof(double)) &&
           holds_rows(&given->clearances, count, sizeof(double));
}

static PyObject *judge_rows(const task_handle *of, ikb_batch batch, const double *targets,
                            int width, const ikbs_verdicts *verdicts) {
    ikb_target *wide = PyMem_Calloc(batch.count * of->goal_count + 1, sizeof *wide);
    if (!wide) {
        return PyErr_NoMemory();
    }
    ikb_error error;
    PyThreadState *thread = PyEval_SaveThread();
    widen_targets(wide, targets, batch.count * of->goal_count, width);
    batch.targets = wide;
    ikb_status status = ikbs_judge_batch(verdicts, of->task, &batch, &error);
    PyEval_RestoreThread(thread);
    PyMem_Free(wide);
    return none_or_raise(status, &error);
}

static PyObject *judge(PyObject *module, PyObject *arguments) {
    (void)module;
    const task_handle *of;
    int width;
    Py_buffer starts;
    Py_buffer targets;
    Py_buffer answers;
    Py_buffer obstacles;
    verdict_arrays given;
    if (!PyArg_ParseTuple(arguments, "O&iy*y*y*z*" VERDICT_FORMAT, task_argument, &of, &width,
                          &starts, &targets, &answers, &obstacles, VERDICT_ARRAYS(given))) {
        return NULL;
    }
    ikb_batch batch = ikb_default_batch();
    batch.count = (size_t)given.outcomes.len / sizeof(int32_t);
    batch.starts = starts.buf;
    batch.answers = answers.buf;
    batch.obstacles = obstacles.buf;
    size_t pose_bytes = of->pose_size * sizeof(double);
    ikbs_verdicts verdicts;
    bool fits = read_verdicts(&verdicts, &given, batch.count) &&
                holds_rows(&starts, batch.count, pose_bytes) &&
                holds_rows(&answers, batch.count, pose_bytes) &&
                holds_targets(&targets, batch.count, of, width) &&
                may_hold_rows(&obstacles, batch.count, of->problem_obstacles * sizeof(ikb_shape));
    return RELEASING(fits ? judge_rows(of, batch, targets.buf, width, &verdicts) : NULL, &starts,
                     &targets, &answers, &obstacles, VERDICT_ARRAYS(given));
}

static PyObject *judge_problems(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *capsule;
    Py_buffer answers;
    verdict_arrays given;
    if (!PyArg_ParseTuple(arguments, "Oy*" VERDICT_FORMAT, &capsule, &answers,
                          VERDICT_ARRAYS(given))) {
        return NULL;
    }
    const ikbs_problems *problems;
    const task_handle *of;
    ikbs_verdicts verdicts;
    PyObject *result = NULL;
    if (problems_argument(capsule, &problems, &of) &&
        read_verdicts(&verdicts, &given, problems->batch->count) &&
        holds_rows(&answers, problems->batch->count, of->pose_size * sizeof(double))) {
        ikb_error error;
        PyThreadState *thread = PyEval_SaveThread();
        ikb_status status = ikbs_judge_problems(&verdicts, problems, answers.buf, &error);
        PyEval_RestoreThread(thread);
        result = none_or_raise(status, &error);
    }
    return RELEASING(result, &answers, VERDICT_ARRAYS(given));
}

static PyObject *outcome_name(PyObject *module, PyObject *arguments) {
    (void)module;
    int number;
    return PyArg_ParseTuple(arguments, "i", &number) ? text_object(ikbs_outcome_name(number))
                                                     : NULL;
}

PyMethodDef judging_functions[] = {{"judge", judge, METH_VARARGS},
                                   {"judge_problems", judge_problems, METH_VARARGS},
                                   {"outcome_name", outcome_name, METH_VARARGS},
                                   {0}};
