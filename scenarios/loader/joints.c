/* Joints as they are written in YAML. */
#include "scenarios/loader/rigs.h"
#include "solvers/core/joint.h"

/* In the order of ikb_joint_kind. */
#define KIND_NAMES "fixed", "hinge", "slider", "ball", "floating"

static ikb_status read_scalar(double *number, const ikb_joint *joint, const setting *value,
                              length_units units, ikb_error *error) {
    return joint->kind == IKB_SLIDER ? setting_length(number, value, units, error)
                                     : setting_angle(number, value, error);
}

ikb_status joint_read_value(double *values, const ikb_joint *joint, const setting *value,
                            length_units units, ikb_error *error) {
    if (value && (joint_value_count(joint) == 0 || joint->kind == IKB_FLOATING)) {
        return SETTING_FAIL(value, error, "'%s' is no independent hinge, slider or ball",
                            joint->name);
    }
    return joint->kind == IKB_BALL ? setting_rotation(values, value, error)
                                   : read_scalar(values, joint, value, units, error);
}

ikb_status joint_read_range(ikb_joint *joint, const setting *range, length_units units,
                            ikb_error *error) {
    if (!range) {
        return IKB_OK;
    }
    if (setting_is(range, "none")) {
        joint->lower = -HUGE_VAL;
        joint->upper = HUGE_VAL;
        return IKB_OK;
    }
    if (range->kind != SETTING_LIST || range->count != 2) {
        return SETTING_FAIL(range, error, "expected [lower, upper] or none");
    }
    TRY(read_scalar(&joint->lower, joint, range->first, units, error));
    TRY(read_scalar(&joint->upper, joint, range->last, units, error));
    if (joint->lower > joint->upper) {
        return SETTING_FAIL(range, error, "the lower limit %s is above the upper limit %s",
                            range->first->text, range->last->text);
    }
    if (joint->kind == IKB_BALL && !joint_turns_fully(joint) &&
        (joint->lower < -PI || joint->upper > PI)) {
        return SETTING_FAIL(range, error, "a twist range must lie within -180deg to 180deg");
    }
    return IKB_OK;
}

static ikb_status read_max_speed(ikb_joint *joint, const setting *speed, length_units units,
                                 ikb_error *error) {
    if (setting_is(speed, "none")) {
        joint->max_speed = HUGE_VAL;
        return IKB_OK;
    }
    if (speed && !joint_is_scalar(joint)) {
        return SETTING_FAIL(speed, error, "'%s' is no hinge or slider", joint->name);
    }
    TRY(read_scalar(&joint->max_speed, joint, speed, units, error));
    return joint->max_speed > 0 ? IKB_OK : SETTING_FAIL(speed, error, "must be above 0, or none");
}

static ikb_status refuse_foreign_keys(const ikb_joint *joint, const setting *map,
                                      ikb_error *error) {
    const setting *foreign = joint_is_scalar(joint) ? NULL : setting_get(map, "limits");
    const char *const ball_keys[] = {"swing", "twist", "centre"};
    for (size_t i = 0; i < COUNT_OF(ball_keys) && !foreign && joint->kind != IKB_BALL; i++) {
        foreign = setting_get(map, ball_keys[i]);
    }
    if (!foreign) {
        return IKB_OK;
    }
    return SETTING_FAIL(foreign, error,
                        "'%s' is a %s joint; hinges and sliders take limits, and balls take swing, "
                        "twist and centre",
                        joint->name, WORDS(KIND_NAMES)[joint->kind]);
}

ikb_status joint_read_controls(ikb_joint *joint, const setting *map, length_units units,
                               ikb_error *error) {
    TRY(refuse_foreign_keys(joint, map, error));
    TRY(joint_read_range(joint, setting_get(map, joint->kind == IKB_BALL ? "twist" : "limits"),
                         units, error));
    TRY(read_max_speed(joint, setting_get(map, "max_speed"), units, error));
    const setting *swing = setting_get(map, "swing");
    if (setting_is(swing, "none")) {
        joint->swing = HUGE_VAL;
    } else {
        TRY(setting_angle(&joint->swing, swing, error));
    }
    if (joint->swing < 0) {
        return SETTING_FAIL(swing, error, "a cone's half-angle cannot be negative");
    }
    TRY(setting_rotation(joint->centre, setting_get(map, "centre"), error));
    TRY(setting_number(&joint->stiffness, setting_get(map, "stiffness"), 0, 1, error));
    const setting *preferred = setting_get(map, "preferred");
    joint->has_preferred = joint->has_preferred || preferred;
    return joint_read_value(joint->preferred, joint, preferred, units, error);
}

static ikb_status read_names(rig_draft *draft, const setting *map, ikb_error *error) {
    const setting *name;
    const setting *type;
    int kind = IKB_FIXED;
    TRY(setting_keys(map,
                     WORDS("name", "type", "link", "parent", "position", "rotation", "axis",
                           "mimic", JOINT_CONTROL_KEYS),
                     error));
    TRY(setting_require(&name, map, "name", error));
    TRY(setting_require(&type, map, "type", error));
    TRY(setting_choice(&kind, type, WORDS(KIND_NAMES), error));
    ikb_joint *joint = draft_add(draft, (ikb_joint_kind)kind, NULL);
    TRY(setting_text(&joint->name, name, error));
    return setting_text(&joint->link, setting_get(map, "link"), error);
}

static ikb_status read_mimic(ikb_joint *joint, const setting *mimic, const ikb_rig *names,
                             length_units units, ikb_error *error) {
    const setting *leader;
    TRY(setting_keys(mimic, WORDS("joint", "multiplier", "offset"), error));
    TRY(setting_require(&leader, mimic, "joint", error));
    TRY(setting_link(&joint->leader, leader, names, error));
    int by_name = ikb_rig_find_joint(names, leader->text);
    joint->leader = by_name >= 0 ? by_name : joint->leader;
    TRY(setting_number(&joint->multiplier, setting_get(mimic, "multiplier"), -HUGE_VAL, HUGE_VAL,
                       error));
    return read_scalar(&joint->offset, joint, setting_get(mimic, "offset"), units, error);
}

static ikb_status read_joint(ikb_joint *joint, const setting *map, const ikb_rig *names,
                             length_units units, ikb_error *error) {
    const setting *parent = setting_get(map, "parent");
    int previous = joint->parent;
    if (setting_is(parent, "world") && ikb_rig_find_link(names, "world") < 0) {
        joint->parent = -1;
    } else {
        TRY(setting_link(&joint->parent, parent, names, error));
    }
    if (parent && joint->parent > previous) {
        return SETTING_FAIL(parent, error, "'%s' must be listed before its child '%s'",
                            parent->text, joint->name);
    }
    TRY(setting_point(joint->origin.position, setting_get(map, "position"), units, error));
    TRY(setting_rotation(joint->origin.rotation, setting_get(map, "rotation"), error));
    TRY(setting_direction(joint->axis, setting_get(map, "axis"), error));
    const setting *mimic = setting_get(map, "mimic");
    TRY(mimic ? read_mimic(joint, mimic, names, units, error) : IKB_OK);
    return joint_read_controls(joint, map, units, error);
}

ikb_status joints_read(rig_draft *draft, const setting *list, length_units units,
                       ikb_error *error) {
    TRY(setting_expect(list, SETTING_LIST, error));
    if (list->count < 1 || list->count > RIG_JOINT_LIMIT) {
        return SETTING_FAIL(list, error, "a rig needs 1 to %d joints", RIG_JOINT_LIMIT);
    }
    TRY(draft_reserve(draft, (size_t)list->count, error));
    SETTING_EACH(map, list) {
        TRY(read_names(draft, map, error));
    }
    /* A rig of the bare names serves as the index for parents and leaders. */
    ikb_rig *names;
    SETTING_TRY(list, error, draft_finish(&names, draft, error));
    ikb_status status = IKB_OK;
    ikb_joint *joint = draft->joints;
    for (const setting *map = list->first; map && status == IKB_OK; map = map->next) {
        status = read_joint(joint++, map, names, units, error);
    }
    ikb_rig_destroy(names);
    return status;
}
