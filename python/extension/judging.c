/* The judge. */
#include "extension.h"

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
    Py_buffer starts;
    Py_buffer targets;
    Py_buffer answers;
    Py_buffer outcomes;
    Py_buffer errors;
    int width;
    if (!PyArg_ParseTuple(arguments, "O&y*y*iy*w*w*", task_argument, &of, &starts, &targets, &width,
                          &answers, &outcomes, &errors)) {
        return NULL;
    }
    ikb_batch batch = ikb_default_batch();
    batch.count = (size_t)outcomes.len / sizeof(int32_t);
    batch.starts = starts.buf;
    batch.answers = answers.buf;
    size_t pose_bytes = of->pose_size * sizeof(double);
    PyObject *result = NULL;
    if (holds_rows(&outcomes, batch.count, sizeof(int32_t)) &&
        holds_rows(&errors, 2 * batch.count, sizeof(double)) &&
        holds_rows(&starts, batch.count, pose_bytes) &&
        holds_rows(&answers, batch.count, pose_bytes) &&
        holds_targets(&targets, batch.count, of, width)) {
        ikbs_verdicts verdicts = ikbs_default_verdicts();
        verdicts.outcomes = outcomes.buf;
        verdicts.position_errors = errors.buf;
        verdicts.rotation_errors = verdicts.position_errors + batch.count;
        result = judge_rows(of, batch, targets.buf, width, &verdicts);
    }
    return RELEASING(result, &starts, &targets, &answers, &outcomes, &errors);
}

static PyObject *outcome_name(PyObject *module, PyObject *arguments) {
    (void)module;
    int number;
    return PyArg_ParseTuple(arguments, "i", &number) ? text_object(ikbs_outcome_name(number))
                                                     : NULL;
}

PyMethodDef judging_functions[] = {
    {"judge", judge, METH_VARARGS}, {"outcome_name", outcome_name, METH_VARARGS}, {0}};
