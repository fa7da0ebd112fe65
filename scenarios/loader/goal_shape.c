/* How closely a goal is to be met, and by what: its `offset`, `tolerance` and `within`. */
#include "scenarios/loader/task_draft.h"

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
