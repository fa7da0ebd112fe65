/* Loads a task, and keeps it in a capsule. */
#include "extension.h"

static const char CAPSULE[] = "ikbench.task";

static void free_contents(const task_handle *handle) {
    ikbs_suite_destroy(handle->suite);
    ikb_task_destroy(handle->owned);
}

static void destroy_capsule(PyObject *capsule) {
    task_handle *handle = PyCapsule_GetPointer(capsule, CAPSULE);
    free_contents(handle);
    PyMem_Free(handle);
}

PyObject *task_capsule(task_handle filled) {
    filled.task = filled.owned ? filled.owned : filled.scenario->task;
    filled.rig = ikb_task_rig(filled.task);
    filled.pose_size = (size_t)ikb_rig_pose_size(filled.rig);
    filled.goal_count = (size_t)ikb_task_settings(filled.task)->goal_count;
    task_handle *handle = PyMem_Malloc(sizeof *handle);
    PyObject *capsule = handle ? PyCapsule_New(handle, CAPSULE, destroy_capsule) : PyErr_NoMemory();
    if (handle && capsule) {
        *handle = filled;
    } else {
        free_contents(&filled);
        PyMem_Free(handle);
    }
    return capsule;
}

int task_argument(PyObject *capsule, void *handle) {
    const task_handle *found = PyCapsule_GetPointer(capsule, CAPSULE);
    *(const task_handle **)handle = found;
    return found != NULL;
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

static PyObject *load_with(const ikbs_load_options *options) {
    ikbs_suite *suite;
    ikb_error error;
    PyThreadState *thread = PyEval_SaveThread();
    ikb_status status = ikbs_suite_load(&suite, NULL, options, &error);
    PyEval_RestoreThread(thread);
    return status == IKB_OK ? task_capsule((task_handle){.suite = suite,
                                                         .scenario = ikbs_suite_scenario(suite, 0)})
                            : raise_status(status, &error);
}

static PyObject *load_task(PyObject *module, PyObject *arguments) {
    (void)module;
    ikbs_load_options options = ikbs_default_load_options();
    PyObject *tips;
    PyObject *warnings;
    if (!PyArg_ParseTuple(arguments, "yzO!zzO!", &options.rig, &options.base, &PyTuple_Type, &tips,
                          &options.tol_pos, &options.tol_rot, &PyList_Type, &warnings)) {
        return NULL;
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
    options.warn = note_warning;
    options.warn_context = warnings;
    PyObject *capsule = PyErr_Occurred() ? NULL : load_with(&options);
    PyMem_Free(names);
    return capsule;
}

static PyObject *write_start(const task_handle *of, double *pose) {
    if (!of->scenario) {
        ikb_pose_mid(pose, of->rig);
        Py_RETURN_NONE;
    }
    ikbs_problems *first;
    ikb_error error;
    ikb_status status =
        ikbs_problems_generate(&first, of->scenario, 0, (size_t)of->scenario->frames, &error);
    if (status == IKB_OK) {
        memcpy(pose, first->batch->starts, of->pose_size * sizeof *pose);
        ikbs_problems_destroy(first);
    }
    return none_or_raise(status, &error);
}

static PyObject *first_start(PyObject *module, PyObject *arguments) {
    (void)module;
    const task_handle *of;
    Py_buffer pose;
    if (!PyArg_ParseTuple(arguments, "O&w*", task_argument, &of, &pose)) {
        return NULL;
    }
    bool fits = holds_rows(&pose, of->pose_size, sizeof(double));
    return RELEASING(fits ? write_start(of, pose.buf) : NULL, &pose);
}

PyMethodDef task_functions[] = {
    {"load_task", load_task, METH_VARARGS}, {"first_start", first_start, METH_VARARGS}, {0}};
