#include "scenarios/collisions/shapes.h"

/* In the order of ikb_shape_kind, from IKB_SPHERE. */
#define KIND_NAMES "sphere", "capsule", "box", "cylinder"

const char *shape_kind_name(int kind, int count) {
    static const char *const names[][4] = {{KIND_NAMES},
                                           {"spheres", "capsules", "boxes", "cylinders"}};
    return names[count != 1][kind - IKB_SPHERE];
}

void shape_span(ikb_shape *shape, vec3 from, vec3 to) {
    vec3 along = vec3_sub(to, from);
    shape->half[2] = vec3_length(along) / 2;
    quat turn =
        shape->half[2] > 0 ? quat_between((vec3){0, 0, 1}, vec3_unit(along)) : QUAT_IDENTITY;
    frame_write(&shape->frame, (frame){vec3_add(from, vec3_scale(along, 0.5)), turn});
}

ikb_shape shape_moved(frame by, ikb_shape shape) {
    frame_write(&shape.frame, frame_mul(by, frame_read(&shape.frame)));
    return shape;
}

ikb_shape shape_scaled(ikb_shape shape, double scale) {
    vec3_write(shape.frame.position, vec3_scale(vec3_read(shape.frame.position), scale));
    vec3_write(shape.half, vec3_scale(vec3_read(shape.half), scale));
    shape.radius *= scale;
    return shape;
}

ikb_status shape_read_size(double *size, const setting *value, length_units units,
                           ikb_error *error) {
    TRY(setting_length(size, value, units, error));
    if (value && !(*size >= 0 && *size <= SHAPE_LENGTH_LIMIT)) {
        return SETTING_FAIL(value, error, "a size must be from 0 to %g, not %.80s",
                            SHAPE_LENGTH_LIMIT, value->text);
    }
    return IKB_OK;
}

ikb_status shape_read_point(double point[3], const setting *value, length_units units,
                            ikb_error *error) {
    TRY(setting_point(point, value, units, error));
    if (value && !(vec3_length(vec3_read(point)) <= SHAPE_LENGTH_LIMIT)) {
        return SETTING_FAIL(value, error, "this is farther off than the limit of %g",
                            SHAPE_LENGTH_LIMIT);
    }
    return IKB_OK;
}

static ikb_status refuse_keys(const setting *map, const char *const *keys, const char *reason,
                              ikb_error *error) {
    for (; *keys; keys++) {
        if (setting_get(map, *keys)) {
            return SETTING_FAIL(setting_get(map, *keys), error, "%s", reason);
        }
    }
    return IKB_OK;
}

static ikb_status read_box(ikb_shape *shape, const setting *map, length_units units,
                           ikb_error *error) {
    const setting *size;
    TRY(refuse_keys(map, WORDS("radius", "length", "from", "to"), "a box takes a size", error));
    TRY(setting_require(&size, map, "size", error));
    TRY(setting_point(shape->half, size, units, error));
    double *half = shape->half;
    SETTING_EACH(side, size) {
        TRY(shape_read_size(half, side, units, error));
        *half++ /= 2;
    }
    return IKB_OK;
}

static ikb_status read_axis(ikb_shape *shape, const setting *map, length_units units,
                            ikb_error *error) {
    const setting *value;
    if (!setting_get(map, "from") && !setting_get(map, "to")) {
        TRY(setting_require(&value, map, "length", error));
        TRY(shape_read_size(&shape->half[2], value, units, error));
        shape->half[2] /= 2;
        return IKB_OK;
    }
    double ends[2][3];
    TRY(refuse_keys(map, WORDS("length", "position", "rotation"),
                    "'from' and 'to' already say that", error));
    for (int end = 0; end < 2; end++) {
        TRY(setting_require(&value, map, end ? "to" : "from", error));
        TRY(shape_read_point(ends[end], value, units, error));
    }
    shape_span(shape, vec3_read(ends[0]), vec3_read(ends[1]));
    return IKB_OK;
}

ikb_status shape_read(ikb_shape *shape, const setting *map, length_units units, ikb_error *error) {
    const setting *value;
    int kind = 0;
    TRY(setting_require(&value, map, "type", error));
    TRY(setting_choice(&kind, value, WORDS(KIND_NAMES), error));
    *shape = (ikb_shape){.frame.rotation[3] = 1, .kind = IKB_SPHERE + kind};
    TRY(shape_read_point(shape->frame.position, setting_get(map, "position"), units, error));
    TRY(setting_rotation(shape->frame.rotation, setting_get(map, "rotation"), error));
    if (shape->kind == IKB_BOX) {
        return read_box(shape, map, units, error);
    }
    TRY(refuse_keys(map, WORDS("size"), "only a box has a size", error));
    TRY(setting_require(&value, map, "radius", error));
    TRY(shape_read_size(&shape->radius, value, units, error));
    return shape->kind == IKB_SPHERE
               ? refuse_keys(map, WORDS("length", "from", "to"), "a sphere has no axis", error)
               : read_axis(shape, map, units, error);
}
