/* Functions of a pose, applied to each row of an array. */
#include "extension.h"

enum { LEAST_ROWS_UNLOCKED = 32 }; /* fewer take less time than winning the lock back may */

/* `frames` has room for every link's. */
typedef void row_function(void *out, const task_handle *of, const double *pose,
                          ikb_transform *frames);

static PyObject *apply_to_rows(const task_handle *of, size_t count, const double *poses, char *out,
                               size_t out_bytes, row_function *function) {
    ikb_transform *frames = PyMem_Malloc((size_t)ikb_rig_joint_count(of->rig) * sizeof *frames);
    if (!frames) {
        return PyErr_NoMemory();
    }
    PyThreadState *thread = count >= LEAST_ROWS_UNLOCKED ? PyEval_SaveThread() : NULL;
    for (size_t row = 0; row < count; row++) {
        function(out + row * out_bytes, of, poses + row * of->pose_size, frames);
    }
    if (thread) {
        PyEval_RestoreThread(thread);
    }
    PyMem_Free(frames);
    Py_RETURN_NONE;
}

/* The arguments are a task, poses, and an array with `out_size` numbers for each. */
static PyObject *map_poses(PyObject *arguments, size_t (*out_size)(const task_handle *),
                           row_function *function) {
    const task_handle *of;
    Py_buffer poses;
    Py_buffer out;
    if (!PyArg_ParseTuple(arguments, "O&y*w*", task_argument, &of, &poses, &out)) {
        return NULL;
    }
    size_t pose_bytes = of->pose_size * sizeof(double);
    size_t out_bytes = out_size(of) * sizeof(double);
    size_t count = (size_t)poses.len / pose_bytes;
    bool fits = holds_rows(&poses, count, pose_bytes) && holds_rows(&out, count, out_bytes);
    return RELEASING(fits ? apply_to_rows(of, count, poses.buf, out.buf, out_bytes, function)
                          : NULL,
                     &poses, &out);
}

static size_t tips_size(const task_handle *of) {
    return of->goal_count * 7;
}

static void multiply(double *out, const double *a, const double *b) {
    const double product[] = {a[3] * b[0] + a[0] * b[3] + a[1] * b[2] - a[2] * b[1],
                              a[3] * b[1] - a[0] * b[2] + a[1] * b[3] + a[2] * b[0],
                              a[3] * b[2] + a[0] * b[1] - a[1] * b[0] + a[2] * b[3],
                              a[3] * b[3] - a[0] * b[0] - a[1] * b[1] - a[2] * b[2]};
    memcpy(out, product, sizeof product);
}

/* Takes `tip` from the base's frame into the link's. */
static void make_relative(ikb_transform *tip, const ikb_transform *link) {
    const double *turn = link->rotation;
    const double back[] = {-turn[0], -turn[1], -turn[2], turn[3]};
    double offset[4] = {0};
    for (int axis = 0; axis < 3; axis++) {
        offset[axis] = tip->position[axis] - link->position[axis];
    }
    multiply(offset, back, offset);
    multiply(offset, offset, turn);
    memcpy(tip->position, offset, sizeof tip->position);
    multiply(tip->rotation, back, tip->rotation);
}

static void write_tips(void *out, const task_handle *of, const double *pose,
                       ikb_transform *frames) {
    ikb_transform *tips = out;
    ikb_forward_kinematics(frames, of->rig, pose);
    for (size_t goal = 0; goal < of->goal_count; goal++) {
        const ikb_goal *own = ikb_task_goal(of->task, (int)goal);
        tips[goal] = frames[own->tip];
        if (own->relative_to >= 0) {
            make_relative(&tips[goal], &frames[own->relative_to]);
        }
    }
}

static PyObject *tip_frames(PyObject *module, PyObject *arguments) {
    (void)module;
    return map_poses(arguments, tips_size, write_tips);
}

static size_t jacobians_size(const task_handle *of) {
    return of->goal_count * 6 * (size_t)ikb_rig_freedom_count(of->rig);
}

static void write_jacobians(void *out, const task_handle *of, const double *pose,
                            ikb_transform *frames) {
    size_t each = jacobians_size(of) / of->goal_count;
    ikb_forward_kinematics(frames, of->rig, pose);
    for (size_t goal = 0; goal < of->goal_count; goal++) {
        ikb_jacobian((double *)out + goal * each, of->rig, frames,
                     ikb_task_goal(of->task, (int)goal)->tip);
    }
}

static PyObject *tip_jacobians(PyObject *module, PyObject *arguments) {
    (void)module;
    return map_poses(arguments, jacobians_size, write_jacobians);
}

static size_t pose_size(const task_handle *of) {
    return of->pose_size;
}

static void write_clamped(void *out, const task_handle *of, const double *pose,
                          ikb_transform *frames) {
    (void)frames;
    memmove(out, pose, of->pose_size * sizeof *pose);
    ikb_pose_clamp(out, of->rig);
}

static PyObject *clamp(PyObject *module, PyObject *arguments) {
    (void)module;
    return map_poses(arguments, pose_size, write_clamped);
}

static PyObject *random_poses(PyObject *module, PyObject *arguments) {
    (void)module;
    const task_handle *of;
    unsigned long long seed;
    Py_buffer ids;
    Py_buffer out;
    if (!PyArg_ParseTuple(arguments, "O&Ky*w*", task_argument, &of, &seed, &ids, &out)) {
        return NULL;
    }
    size_t count = (size_t)ids.len / sizeof(uint64_t);
    bool fits = holds_rows(&ids, count, sizeof(uint64_t)) &&
                holds_rows(&out, count, of->pose_size * sizeof(double));
    for (size_t row = 0; fits && row < count; row++) {
        ikb_pose_random((double *)out.buf + row * of->pose_size, of->rig, seed,
                        ((const uint64_t *)ids.buf)[row]);
    }
    return RELEASING(fits ? Py_NewRef(Py_None) : NULL, &ids, &out);
}

PyMethodDef kinematics_functions[] = {{"tip_frames", tip_frames, METH_VARARGS},
                                      {"tip_jacobians", tip_jacobians, METH_VARARGS},
                                      {"clamp", clamp, METH_VARARGS},
                                      {"random_poses", random_poses, METH_VARARGS},
                                      {0}};
