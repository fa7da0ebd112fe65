/* A task's joints, goals and settings, and the library's solvers, as dictionaries. */
#include "extension.h"

static PyObject *numbers(const double *values, int count) {
    PyObject *tuple = PyTuple_New(count);
    for (int i = 0; tuple && i < count; i++) {
        PyObject *number = PyFloat_FromDouble(values[i]);
        if (!number || PyTuple_SetItem(tuple, i, number) != 0) {
            Py_CLEAR(tuple);
        }
    }
    return tuple;
}

static PyObject *transform(const ikb_transform *frame) {
    const double *at = frame->position;
    const double *turn = frame->rotation;
    return Py_BuildValue("(ddddddd)", at[0], at[1], at[2], turn[0], turn[1], turn[2], turn[3]);
}

static PyObject *describe_joint(const task_handle *of, int index) {
    const ikb_joint *joint = ikb_rig_joint(of->rig, index);
    return Py_BuildValue(
        "{sN sN si si sN sN sd sd sd sN si sd sd sd sN sd sN si si}", "name",
        text_object(joint->name), "link", text_object(joint->link), "parent", joint->parent, "kind",
        (int)joint->kind, "origin", transform(&joint->origin), "axis", numbers(joint->axis, 3),
        "lower", joint->lower, "upper", joint->upper, "swing", joint->swing, "centre",
        numbers(joint->centre, 4), "leader", joint->leader, "multiplier", joint->multiplier,
        "offset", joint->offset, "stiffness", joint->stiffness, "preferred",
        numbers(joint->preferred, joint->has_preferred ? 4 : 0), "max_speed", joint->max_speed,
        "moves", PyBool_FromLong(ikb_task_joint_moves(of->task, index)), "column",
        ikb_rig_pose_offset(of->rig, index), "freedom", ikb_rig_freedom_offset(of->rig, index));
}

static PyObject *describe_goal(const task_handle *of, int index) {
    const ikb_goal *goal = ikb_task_goal(of->task, index);
    const double(*within)[2] = goal->within;
    return Py_BuildValue("{si si sd sd sN sN sN sd sN si sd sd s(NNNNNN)}", "tip", goal->tip,
                         "match", (int)goal->match, "position_weight", goal->position_weight,
                         "rotation_weight", goal->rotation_weight, "forward",
                         numbers(goal->forward, 3), "up", numbers(goal->up, 3), "has_pole",
                         PyBool_FromLong(goal->has_pole), "pole_angle", goal->pole_angle, "offset",
                         transform(&goal->offset), "relative_to", goal->relative_to, "tol_pos",
                         goal->position_tolerance, "tol_rot", goal->rotation_tolerance, "within",
                         numbers(within[0], 2), numbers(within[1], 2), numbers(within[2], 2),
                         numbers(within[3], 2), numbers(within[4], 2), numbers(within[5], 2));
}

static PyObject *describe_each(const task_handle *of, int count,
                               PyObject *(*describe)(const task_handle *, int)) {
    PyObject *list = PyList_New(count);
    for (int i = 0; list && i < count; i++) {
        PyObject *item = describe(of, i);
        if (!item || PyList_SetItem(list, i, item) != 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *describe_task(PyObject *module, PyObject *capsule) {
    (void)module;
    const task_handle *of;
    if (!task_argument(capsule, &of)) {
        return NULL;
    }
    const ikb_task_config *settings = ikb_task_settings(of->task);
    const ikb_collisions *collisions = settings->collisions;
    Py_ssize_t bytes = collisions ? collisions->obstacle_count * (Py_ssize_t)sizeof(ikb_shape) : 0;
    return Py_BuildValue("{sy# sn sN sN si sd sd sd sd}", "obstacles",
                         bytes ? (const char *)collisions->obstacles : "", bytes,
                         "problem_obstacles", (Py_ssize_t)of->problem_obstacles, "joints",
                         describe_each(of, ikb_rig_joint_count(of->rig), describe_joint), "goals",
                         describe_each(of, settings->goal_count, describe_goal), "freedoms",
                         ikb_rig_freedom_count(of->rig), "tol_pos", settings->position_tolerance,
                         "tol_rot", settings->rotation_tolerance, "tol_energy",
                         settings->energy_tolerance, "reach", ikb_task_reach(of->task));
}

static PyObject *describe_solver(PyObject *module, PyObject *arguments) {
    (void)module;
    int solver;
    ikb_solver_info info = {.size = sizeof info};
    if (!PyArg_ParseTuple(arguments, "i", &solver)) {
        return NULL;
    }
    return ikb_list_solver(&info, NULL, solver) ? Py_BuildValue("(sz)", info.name, info.summary)
                                                : Py_NewRef(Py_None);
}

PyMethodDef describing_functions[] = {{"describe_task", describe_task, METH_O},
                                      {"describe_solver", describe_solver, METH_VARARGS},
                                      {0}};
