/* A task in a capsule, and the tasks that can be made of it. */
#include "extension.h"

static const char CAPSULE[] = "ikbench.task";

static void free_contents(const task_handle *handle) {
    Py_XDECREF(handle->suite);
    ikb_task_destroy(handle->owned);
}

static void destroy_capsule(PyObject *capsule) {
    task_handle *handle = PyCapsule_GetPointer(capsule, CAPSULE);
    free_contents(handle);
    PyMem_Free(handle);
}

PyObject *task_capsule(task_handle filled) {
    filled.task = filled.scenario ? filled.scenario->task : filled.owned;
    filled.rig = ikb_task_rig(filled.task);
    filled.pose_size = (size_t)ikb_rig_pose_size(filled.rig);
    const ikb_task_config *settings = ikb_task_settings(filled.task);
    filled.goal_count = (size_t)settings->goal_count;
    filled.problem_obstacles =
        settings->collisions ? (size_t)settings->collisions->problem_obstacles : 0;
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

static PyObject *remake(const task_handle *of, const Py_buffer *obstacles, int problem_obstacles) {
    ikb_task_config config = *ikb_task_settings(of->task);
    if (!config.collisions) {
        return PyErr_Format(PyExc_ValueError, "the task has no collision model: make it with "
                                              "srdf, spheres, scene or self_collision");
    }
    ikb_collisions collisions = *config.collisions;
    collisions.obstacles = obstacles->buf;
    collisions.obstacle_names = NULL;
    collisions.obstacle_count = (int)Py_MIN((size_t)obstacles->len / sizeof(ikb_shape), INT_MAX);
    collisions.problem_obstacles = problem_obstacles;
    config.collisions = &collisions;
    ikb_task *task;
    ikb_error error;
    ikb_status status = ikb_task_create(&task, of->rig, &config, &error);
    return status == IKB_OK ? task_capsule((task_handle){.owned = task})
                            : raise_status(status, &error);
}

static PyObject *replace_obstacles(PyObject *module, PyObject *arguments) {
    (void)module;
    const task_handle *of;
    Py_buffer obstacles;
    int each;
    if (!PyArg_ParseTuple(arguments, "O&y*i", task_argument, &of, &obstacles, &each)) {
        return NULL;
    }
    bool fits =
        holds_rows(&obstacles, (size_t)obstacles.len / sizeof(ikb_shape), sizeof(ikb_shape));
    return RELEASING(fits ? remake(of, &obstacles, each) : NULL, &obstacles);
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

PyMethodDef task_functions[] = {{"replace_obstacles", replace_obstacles, METH_VARARGS},
                                {"first_start", first_start, METH_VARARGS},
                                {0}};
