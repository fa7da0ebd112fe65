/* task.json. What is unbounded or absent is null, and links and leaders are given by index. */
#include <jansson.h>

#include "bench/tools/export/export.h"
#include "scenarios/formats/joint_order.h"
#include "solvers/core/error.h"
#include "solvers/core/goal.h"
#include "solvers/core/joint.h"

enum { TASK_FORMAT_VERSION = 1 };

static json_t *bound(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *known(double value) {
    return value > 0 ? json_real(value) : json_null();
}

static json_t *index_or_null(int index) {
    return index >= 0 ? json_integer(index) : json_null();
}

static json_t *numbers(const double *values, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        json_array_append_new(list, json_real(values[i]));
    }
    return list;
}

/* Where a joint's values begin among those of a table, or -1. */
static int table_column(const ikb_rig *rig, int joint) {
    int column = ikb_rig_pose_offset(rig, joint);
    if (column < 0 || route_reversed_count(rig) == 0) {
        return column;
    }
    joint_order order = joint_order_begin(rig);
    column = 0;
    for (int i = joint_order_next(&order); i != joint; i = joint_order_next(&order)) {
        column += joint_value_count(ikb_rig_joint(rig, i));
    }
    return column;
}

static json_t *describe_joint(const ikb_task *task, int index) {
    static const char *const kinds[] = {"fixed", "hinge", "slider", "ball", "floating"};
    const ikb_joint *joint = ikb_rig_joint(ikb_task_rig(task), index);
    json_t *mimic = joint->leader < 0
                        ? json_null()
                        : json_pack("{si sf sf}", "leader", joint->leader, "multiplier",
                                    joint->multiplier, "offset", joint->offset);
    json_t *preferred = joint->has_preferred
                            ? numbers(joint->preferred, joint->kind == IKB_BALL ? 4 : 1)
                            : json_null();
    /* clang-format off */
    return json_pack("{ss ss so ss so so so so so so so so so sb sb sf so so}",
                     "name", joint->name,
                     "link", joint->link,
                     "parent", index_or_null(joint->parent),
                     "kind", kinds[joint->kind],
                     "position", numbers(joint->origin.position, 3),
                     "rotation", numbers(joint->origin.rotation, 4),
                     "axis", numbers(joint->axis, 3),
                     "lower", bound(joint->lower),
                     "upper", bound(joint->upper),
                     "swing", bound(joint->swing),
                     "centre", numbers(joint->centre, 4),
                     "mimic", mimic,
                     "column", index_or_null(table_column(ikb_task_rig(task), index)),
                     "inverse", joint->reversed && joint_value_count(joint) > 1,
                     "moves", ikb_task_joint_moves(task, index),
                     "stiffness", joint->stiffness,
                     "preferred", preferred,
                     "max_speed", bound(joint->max_speed));
    /* clang-format on */
}

static json_t *describe_ranges(const ikb_goal *goal) {
    json_t *list = goal_has_ranges(goal) ? json_array() : json_null();
    for (int axis = 0; axis < 6 && json_is_array(list); axis++) {
        json_array_append_new(
            list, json_pack("[oo]", bound(goal->within[axis][0]), bound(goal->within[axis][1])));
    }
    return list;
}

static json_t *describe_goal(const ikb_task *task, int index) {
    static const char *const matches[] = {MATCH_NAMES};
    const ikb_goal *goal = ikb_task_goal(task, index);
    /* clang-format off */
    return json_pack("{si ss sf sf so so sb sf sf so so s{sf sf}}",
                     "tip", goal->tip,
                     "match", matches[goal->match],
                     "position_weight", goal->position_weight,
                     "rotation_weight", goal->rotation_weight,
                     "forward", numbers(goal->forward, 3),
                     "up", numbers(goal->up, 3),
                     "has_pole", goal->has_pole,
                     "pole_angle", goal->pole_angle,
                     "soften", goal->soften,
                     "relative_to", index_or_null(goal->relative_to),
                     "within", describe_ranges(goal),
                     "tolerance", "position", goal_position_tolerance(task, goal),
                                  "rotation", goal_rotation_tolerance(task, goal));
    /* clang-format on */
}

static json_t *describe_all(json_t *(*describe)(const ikb_task *, int), const ikb_task *task,
                            int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++) {
        if (json_array_append_new(list, describe(task, i)) != 0) {
            json_decref(list);
            return NULL;
        }
    }
    return list;
}

ikb_status export_task(FILE *out, const scenario *from, ikb_error *error) {
    const ikb_task *task = from->task;
    const ikb_task_config *settings = ikb_task_settings(task);
    /* clang-format off */
    json_t *root = json_pack("{si ss sI si so so sf s{sf sf so} so so}",
        "version", TASK_FORMAT_VERSION,
        "scenario", from->name,
        "problems", (json_int_t)from->count,
        "frames", from->frames,
        "frame_time", known(from->frame_time),
        "metres_per_unit", known(from->asset->metres_per_unit),
        "reach", ikb_task_reach(task),
        "tolerance", "position", settings->position_tolerance,
                     "rotation", settings->rotation_tolerance,
                     "energy", known(settings->energy_tolerance),
        "goals", describe_all(describe_goal, task, settings->goal_count),
        "joints", describe_all(describe_joint, task, ikb_rig_joint_count(ikb_task_rig(task))));
    /* clang-format on */
    if (settings->collisions && json_object_set_new(root, "collisions", export_collisions(from))) {
        json_decref(root);
        root = NULL;
    }
    if (scenario_starts_from_animation(from) &&
        json_object_set_new(root, "start", json_string("animation"))) {
        json_decref(root);
        root = NULL;
    }
    bool written = root && json_dumpf(root, out, JSON_INDENT(1)) == 0;
    json_decref(root);
    fputc('\n', out);
    return written ? IKB_OK
                   : FAIL(error, IKB_FAILED,
                          "cannot write task.json: a name is not UTF-8, or the disk is full");
}
