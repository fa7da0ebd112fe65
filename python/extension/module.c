/* ikbench._core: the module itself, its exceptions, and the checks on buffers. */
#include "extension.h"

static PyObject *unsupported;

PyObject *text_object(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace")
                : Py_NewRef(Py_None);
}

PyObject *raise_status(ikb_status status, const ikb_error *error) {
    PyObject *message = text_object(error->message);
    if (message) {
        PyErr_SetObject(status == IKB_BAD_INPUT     ? PyExc_ValueError
                        : status == IKB_UNSUPPORTED ? unsupported
                                                    : PyExc_RuntimeError,
                        message);
        Py_DECREF(message);
    }
    return NULL;
}

PyObject *none_or_raise(ikb_status status, const ikb_error *error) {
    return status == IKB_OK ? Py_NewRef(Py_None) : raise_status(status, error);
}

PyObject *releasing(PyObject *result, Py_buffer *const *buffers) {
    for (; *buffers; buffers++) {
        PyBuffer_Release(*buffers);
    }
    return result;
}

bool holds_rows(const Py_buffer *buffer, size_t count, size_t row_bytes) {
    size_t bytes;
    size_t alignment = row_bytes % sizeof(double) == 0 ? sizeof(double) : sizeof(int32_t);
    if (__builtin_mul_overflow(count, row_bytes, &bytes) || bytes != (size_t)buffer->len ||
        (bytes > 0 && (uintptr_t)buffer->buf % alignment != 0)) {
        PyErr_Format(PyExc_ValueError, "an array of %zd bytes is not %zu aligned rows of %zu",
                     buffer->len, count, row_bytes);
        return false;
    }
    return true;
}

bool may_hold_rows(const Py_buffer *buffer, size_t count, size_t row_bytes) {
    return !buffer->obj || holds_rows(buffer, count, row_bytes);
}

bool holds_targets(const Py_buffer *buffer, size_t count, const task_handle *of, int width) {
    if (width != 3 && width != 7 && width != 10) {
        PyErr_Format(PyExc_ValueError, "a target has 3, 7 or 10 numbers, not %d", width);
        return false;
    }
    return holds_rows(buffer, count, of->goal_count * (size_t)width * sizeof(double));
}

void widen_targets(ikb_target *targets, const double *rows, size_t count, int width) {
    for (size_t i = 0; i < count; i++, rows += width) {
        targets[i] = (ikb_target){.rotation[3] = 1};
        memcpy(targets[i].position, rows, sizeof targets->position);
        if (width >= 7) {
            memcpy(targets[i].rotation, rows + 3, sizeof targets->rotation);
        }
        if (width == 10) {
            memcpy(targets[i].pole, rows + 7, sizeof targets->pole);
        }
    }
}

static bool fill_module(PyObject *module) {
    PyMethodDef *const lists[] = {describing_functions, hosting_functions,  judging_functions,
                                  kinematics_functions, scenario_functions, solving_functions,
                                  task_functions};
    for (size_t i = 0; i < Py_ARRAY_LENGTH(lists); i++) {
        if (PyModule_AddFunctions(module, lists[i]) != 0) {
            return false;
        }
    }
    unsupported = PyErr_NewExceptionWithDoc(
        "ikbench.Unsupported", "The request is well formed, but this solver cannot take it.",
        PyExc_ValueError, NULL);
    return PyModule_AddObjectRef(module, "Unsupported", unsupported) == 0 &&
           PyModule_AddStringConstant(module, "version", ikb_version()) == 0;
}

PyMODINIT_FUNC PyInit__core(void); /* NOLINT(readability-identifier-naming) */

PyMODINIT_FUNC PyInit__core(void) { /* NOLINT(readability-identifier-naming) */
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "ikbench._core", NULL, -1};
    PyObject *module = PyModule_Create(&definition);
    if (module && !fill_module(module)) {
        Py_CLEAR(module);
    }
    return module;
}
