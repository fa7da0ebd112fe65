/* How closely a goal is to be met, and by what: its `offset`, `tolerance` and `within`. */
#include "scenarios/loader/task_draft.h"
#include "solvers/core/goal.h"

static ikb_status read_offset_list(ikb_transform *offset, const setting *list, length_units units,
                                   ikb_error *error) {
    if (list->kind != SETTING_LIST || (list->count != 3 && list->count != 7)) {
        return SETTING_FAIL(list, error, "expected x, y, z, or x, y, z, qx, qy, qz, qw");
    }
    setting rotation = *list;
    for (int axis = 0; axis < 3; axis++) {
        TRY(setting_length(&offset->position[axis], rotation.first, units, error));
        rotation.first = rotation.first->next;
        rotation.count--;
    }
    return setting_rotation(offset->rotation, rotation.count > 0 ? &rotation : NULL, error);
}

ikb_status goal_read_offset(ikb_goal *goal, const setting *value, length_units units,
                            ikb_error *error) {
    if (value && value->kind != SETTING_MAP) {
        return read_offset_list(&goal->offset, value, units, error);
    }
    TRY(setting_keys(value, WORDS("position", "rotation"), error));
    TRY(setting_point(goal->offset.position, setting_get(value, "position"), units, error));
    return setting_rotation(goal->offset.rotation, setting_get(value, "rotation"), error);
}

static ikb_status read_bound(double *bound, int axis, const setting *value, length_units units,
                             ikb_error *error) {
    if (setting_is(value, "free")) {
        *bound = value->next ? -HUGE_VAL : HUGE_VAL;
        return IKB_OK;
    }
    return axis < ROTATION_RANGES ? setting_length(bound, value, units, error)
                                  : setting_angle(bound, value, error);
}

/* `free`, a distance either way, or [lower, upper], of which either may be `free`. */
static ikb_status read_range(double range[2], int axis, const setting *value, length_units units,
                             ikb_error *error) {
    if (!value) {
        return IKB_OK;
    }
    if (value->kind == SETTING_TEXT) {
        setting alone = *value;
        alone.next = NULL;
        TRY(read_bound(&range[1], axis, &alone, units, error));
        range[0] = 0 - range[1];
        return range[1] >= 0 ? IKB_OK
                             : SETTING_FAIL(value, error,
                                            "one value is how far either way, and cannot be "
                                            "negative; give [lower, upper]");
    }
    if (value->kind != SETTING_LIST || value->count != 2) {
        return SETTING_FAIL(value, error, "expected [lower, upper], how far either way, or free");
    }
    TRY(read_bound(&range[0], axis, value->first, units, error));
    TRY(read_bound(&range[1], axis, value->last, units, error));
    if (range[0] > range[1]) {
        return SETTING_FAIL(value, error, "the lower bound %s is above the upper bound %s",
                            value->first->text, value->last->text);
    }
    return IKB_OK;
}

static ikb_status read_ranges(ikb_goal *goal, const setting *value, length_units units,
                              ikb_error *error) {
    const char *const *names = WORDS(RANGE_NAMES);
    bool is_list = value && value->kind == SETTING_LIST;
    if (value && (is_list ? value->count != 6 : value->kind != SETTING_MAP)) {
        return SETTING_FAIL(value, error,
                            "expected ranges by axis, such as {x: [-1cm, 1cm], rz: free}, or a "
                            "list of six");
    }
    TRY(setting_keys(is_list ? NULL : value, names, error));
    const setting *item = is_list ? value->first : NULL;
    for (int axis = 0; axis < 6; axis++, item = item ? item->next : NULL) {
        TRY(read_range(goal->within[axis], axis, item ? item : setting_get(value, names[axis]),
                       units, error));
    }
    return IKB_OK;
}

ikb_status tolerance_read_pair(double *position, double *rotation, const setting *tolerance,
                               length_units units, ikb_error *error) {
    const setting *given[] = {setting_get(tolerance, "position"),
                              setting_get(tolerance, "rotation")};
    TRY(setting_length(position, given[0], units, error));
    TRY(setting_angle(rotation, given[1], error));
    const double values[] = {*position, *rotation};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        if (given[i] && values[i] <= 0) {
            return SETTING_FAIL(given[i], error, "must be positive, not %s", given[i]->text);
        }
    }
    return IKB_OK;
}

ikb_status goal_read_bounds(ikb_goal *goal, const setting *keys, length_units units,
                            ikb_error *error) {
    const setting *tolerance = setting_get(keys, "tolerance");
    TRY(setting_keys(tolerance, WORDS("position", "rotation"), error));
    TRY(tolerance_read_pair(&goal->position_tolerance, &goal->rotation_tolerance, tolerance, units,
                            error));
    return read_ranges(goal, setting_get(keys, "within"), units, error);
}
