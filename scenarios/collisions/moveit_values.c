#include "scenarios/collisions/moveit_values.h"

#include <strings.h>

#include "scenarios/formats/rotations.h"
#include "solvers/core/joint.h"

static ikb_status read_components(double *numbers, int count, const setting *value,
                                  ikb_error *error) {
    const char *const *names = count == 3 ? WORDS("x", "y", "z") : WORDS("x", "y", "z", "w");
    if (!value || value->kind != SETTING_MAP) {
        return setting_numbers(numbers, count, value, error);
    }
    TRY(setting_keys(value, names, error));
    for (int i = 0; i < count; i++) {
        TRY(setting_number(&numbers[i], setting_get(value, names[i]), -HUGE_VAL, HUGE_VAL, error));
    }
    return IKB_OK;
}

ikb_status moveit_read_pose(frame *pose, const setting *map, ikb_error *error) {
    const setting *position = setting_get(map, "position");
    const setting *orientation = setting_get(map, "orientation");
    double point[3] = {0, 0, 0};
    double turn[4] = {0, 0, 0, 0};
    TRY(setting_keys(map, WORDS("position", "orientation", "translation", "rotation"), error));
    TRY(read_components(point, 3, position ? position : setting_get(map, "translation"), error));
    TRY(read_components(turn, 4, orientation ? orientation : setting_get(map, "rotation"), error));
    /* ROS fills a quaternion that was never set with zeros, which MoveIt takes for no rotation. */
    quat rotation = quat_read(turn);
    rotation = quat_dot(rotation, rotation) == 0 ? QUAT_IDENTITY : rotation;
    if (!quat_is_usable(rotation) || !(vec3_length(vec3_read(point)) <= SHAPE_LENGTH_LIMIT)) {
        return SETTING_FAIL(map, error, "this is no rotation, or farther off than the limit of %g",
                            SHAPE_LENGTH_LIMIT);
    }
    *pose = (frame){vec3_read(point), quat_unit(rotation)};
    return IKB_OK;
}

ikb_status moveit_read_primitive(ikb_shape *shape, const setting *map, const char *object,
                                 ikb_error *error) {
    static const struct {
        const char *name, *number;
        ikb_shape_kind kind;
        int size_count;
    } types[] = {{"box", "1", IKB_BOX, 3},
                 {"sphere", "2", IKB_SPHERE, 1},
                 {"cylinder", "3", IKB_CYLINDER, 2},
                 {"cone", "4"},
                 {"prism", "5"}};
    const setting *type;
    const setting *dimensions;
    TRY(setting_require(&type, map, "type", error));
    TRY(setting_expect(type, SETTING_TEXT, error));
    size_t t = 0;
    while (t < COUNT_OF(types) && strcasecmp(type->text, types[t].name) != 0 &&
           strcmp(type->text, types[t].number) != 0) {
        t++;
    }
    if (t == COUNT_OF(types) || types[t].kind == IKB_NO_SHAPE) {
        return SETTING_FAIL(type, error,
                            "'%.80s' has a '%.80s'; only boxes, spheres and cylinders are read",
                            object, t < COUNT_OF(types) ? types[t].name : type->text);
    }
    double sizes[3] = {0, 0, 0};
    double *size = sizes;
    TRY(setting_require(&dimensions, map, "dimensions", error));
    TRY(setting_numbers(sizes, types[t].size_count, dimensions, error));
    SETTING_EACH(value, dimensions) {
        TRY(shape_read_size(size++, value, (length_units){1}, error));
    }
    *shape = (ikb_shape){.frame.rotation[3] = 1, .kind = types[t].kind};
    if (shape->kind == IKB_BOX) {
        vec3_write(shape->half, vec3_scale(vec3_read(sizes), 0.5));
    } else if (shape->kind == IKB_CYLINDER) {
        shape->half[2] = sizes[0] / 2;
        shape->radius = sizes[1];
    } else {
        shape->radius = sizes[0];
    }
    return IKB_OK;
}

ikb_status moveit_set_joint(double *pose, const ikb_rig *rig, const setting *name,
                            const setting *value, bool must_exist, ikb_error *error) {
    double number = 0;
    TRY(setting_expect(name, SETTING_TEXT, error));
    TRY(setting_number(&number, value, -SHAPE_LENGTH_LIMIT, SHAPE_LENGTH_LIMIT, error));
    int joint = ikb_rig_find_joint(rig, name->text);
    if (joint < 0 && must_exist) {
        return SETTING_FAIL(name, error, "the rig has no joint '%.200s'; is it the right robot?",
                            name->text);
    }
    if (joint >= 0 && joint_value_count(ikb_rig_joint(rig, joint)) == 1) {
        pose[ikb_rig_pose_offset(rig, joint)] = number;
    }
    return IKB_OK;
}

ikb_status moveit_paired_lists(const setting *map, const char *first, const char *second,
                               ikb_error *error) {
    const setting *lists[] = {setting_get(map, first), setting_get(map, second)};
    TRY(setting_expect(map, SETTING_MAP, error));
    TRY(setting_expect(lists[0], SETTING_LIST, error));
    TRY(setting_expect(lists[1], SETTING_LIST, error));
    int counts[] = {lists[0] ? lists[0]->count : 0, lists[1] ? lists[1]->count : 0};
    if (counts[0] != counts[1]) {
        return SETTING_FAIL(map, error, "'%s' has %d entries, but '%s' has %d", first, counts[0],
                            second, counts[1]);
    }
    return IKB_OK;
}
