/* What an interpreter needs in order to run a plugin for the program. */
#include "extension.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

/* Over a copy of the bytes from bench/execute/python/task_message.c, which is of the same build. */
typedef struct reader {
    char *next;
    size_t left;
    bool is_short;
} reader;

static void *take(reader *self, int count, size_t size) {
    size_t bytes = ((size_t)count * size + 7) / 8 * 8;
    self->is_short = self->is_short || count < 0 || bytes > self->left;
    if (self->is_short) {
        return NULL;
    }
    self->next += bytes;
    self->left -= bytes;
    return self->next - bytes;
}

static const char *take_text(reader *self) {
    return take(self, 1, strnlen(self->next, self->left) + 1);
}

static const ikb_collisions *take_collisions(reader *from) {
    ikb_collisions *collisions = take(from, 1, sizeof *collisions);
    ikb_part *parts = collisions ? take(from, collisions->part_count, sizeof *parts) : NULL;
    if (!parts) {
        return NULL;
    }
    for (int i = 0; i < collisions->part_count; i++) {
        parts[i].name = take_text(from);
        parts[i].shapes = take(from, parts[i].shape_count, sizeof(ikb_shape));
    }
    collisions->parts = parts;
    collisions->held_pose = NULL;
    collisions->disabled = take(from, collisions->disabled_count, sizeof(ikb_part_pair));
    collisions->obstacles = take(from, collisions->obstacle_count, sizeof(ikb_shape));
    collisions->obstacle_names = NULL;
    return collisions;
}

static PyObject *take_task(reader *from) {
    const int *count = take(from, 1, sizeof *count);
    ikb_joint *joints = count ? take(from, *count, sizeof *joints) : NULL;
    for (int i = 0; joints && i < *count; i++) {
        joints[i].name = take_text(from);
        joints[i].link = take_text(from);
    }
    ikb_task_config *config = take(from, 1, sizeof *config);
    if (config) {
        config->goals = take(from, config->goal_count, sizeof(ikb_goal));
        config->collisions = config->collisions ? take_collisions(from) : NULL;
    }
    if (!joints || from->is_short || from->left > 0) {
        return PyErr_Format(PyExc_ValueError, "the task comes from another build of ikbench");
    }
    ikb_rig *rig;
    ikb_task *task;
    ikb_error error;
    ikb_status status = ikb_rig_create(&rig, joints, *count, &error);
    if (status == IKB_OK) {
        status = ikb_task_create(&task, rig, config, &error);
        ikb_rig_destroy(rig);
    }
    return status == IKB_OK ? task_capsule((task_handle){.owned = task, .is_plugins = true})
                            : raise_status(status, &error);
}

static PyObject *unpack_task(PyObject *module, PyObject *arguments) {
    (void)module;
    Py_buffer bytes;
    if (!PyArg_ParseTuple(arguments, "w*", &bytes)) {
        return NULL;
    }
    bool fits = holds_rows(&bytes, (size_t)bytes.len / 8, 8);
    return RELEASING(fits ? take_task(&(reader){bytes.buf, (size_t)bytes.len}) : NULL, &bytes);
}

static void *await_hangup(void *watched) {
    while (poll(watched, 1, -1) <= 0) {
    }
    _exit(EXIT_FAILURE);
}

/* On a thread that needs no lock of the interpreter's, and so outlasts any hang. */
static PyObject *exit_on_hangup(PyObject *module, PyObject *arguments) {
    (void)module;
    static struct pollfd watched;
    if (!PyArg_ParseTuple(arguments, "i", &watched.fd)) {
        return NULL;
    }
    pthread_t thread;
    errno = pthread_create(&thread, NULL, await_hangup, &watched);
    return errno ? PyErr_SetFromErrno(PyExc_OSError) : Py_NewRef(Py_None);
}

PyMethodDef hosting_functions[] = {{"unpack_task", unpack_task, METH_VARARGS},
                                   {"exit_on_hangup", exit_on_hangup, METH_VARARGS},
                                   {0}};
