/* The ways in which MJCF writes a position and a rotation. */
#include "scenarios/formats/mjcf/model.h"
#include "scenarios/formats/rotations.h"

typedef enum spelling { BY_QUAT, BY_AXISANGLE, BY_EULER, BY_XYAXES, BY_ZAXIS, SPELLINGS } spelling;

static const struct {
    const char *name;
    int count;
} spellings[SPELLINGS] = {{"quat", 4}, {"axisangle", 4}, {"euler", 3}, {"xyaxes", 6}, {"zaxis", 3}};

/* MuJoCo takes a shorter vector for zero. */
static bool has_direction(vec3 v) {
    return vec3_length(v) >= 1e-7 && isfinite(vec3_length(v));
}

/* The shortest turn, which for -Z is about X. */
static quat turn_z_to(vec3 direction) {
    vec3 to = vec3_unit(direction);
    vec3 axis = {-to.y, to.x, 0};
    double sine = vec3_length(axis);
    return quat_about(sine < 1e-10 ? coordinate_axis(0) : vec3_unit(axis), atan2(sine, to.z));
}

static quat turn_x_and_z_to(vec3 x, vec3 z) {
    quat swing = turn_z_to(z);
    vec3 swung_back = quat_rotate(quat_inverse(swing), x);
    return quat_mul(swing, quat_about(coordinate_axis(2), atan2(swung_back.y, swung_back.x)));
}

/* A small letter is an axis that turns with the frame, and a capital one that stays. */
quat mjcf_euler(const mjcf_model *model, vec3 angles) {
    const double values[] = {angles.x, angles.y, angles.z};
    quat rotation = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        char letter = model->euler_order[i];
        bool stays = letter < 'x';
        quat turn = quat_about(coordinate_axis(letter - (stays ? 'X' : 'x')),
                               values[i] * model->radians_per_unit);
        rotation = stays ? quat_mul(turn, rotation) : quat_mul(rotation, turn);
    }
    return rotation;
}

ikb_status mjcf_quaternion(quat *rotation, const mjcf_element *element, const char *name,
                           ikb_error *error) {
    double values[4] = {1, 0, 0, 0};
    TRY(mjcf_numbers(values, 4, element, name, error));
    quat written = {values[1], values[2], values[3], values[0]};
    if (!quat_is_usable(written)) {
        return MJCF_FAIL(element->node, error, "its %s is zero, or too long to normalise", name);
    }
    *rotation = quat_unit(written);
    return IKB_OK;
}

/* As in MuJoCo, any other spelling wins over `quat`, even one that is only inherited. */
static ikb_status find_spelling(spelling *found, const mjcf_element *element, ikb_error *error) {
    *found = BY_QUAT;
    for (; element && *found == BY_QUAT; element = element->under) {
        const char *first = NULL;
        for (spelling each = BY_QUAT; each < SPELLINGS; each++) {
            if (!mjcf_attribute(element->node, spellings[each].name)) {
                continue;
            }
            if (first) {
                return MJCF_FAIL(element->node, error, "it has two rotations, %s and %s", first,
                                 spellings[each].name);
            }
            first = spellings[each].name;
            *found = each;
        }
    }
    return IKB_OK;
}

static ikb_status read_rotation(quat *rotation, const mjcf_model *model,
                                const mjcf_element *element, ikb_error *error) {
    spelling by;
    double values[6] = {0};
    TRY(find_spelling(&by, element, error));
    if (by == BY_QUAT) {
        return mjcf_quaternion(rotation, element, "quat", error);
    }
    TRY(mjcf_numbers(values, spellings[by].count, element, spellings[by].name, error));
    vec3 first = vec3_read(values);
    vec3 normal = vec3_cross(vec3_unit(first), vec3_read(values + 3));
    if (by != BY_EULER && (!has_direction(first) || (by == BY_XYAXES && !has_direction(normal)))) {
        return MJCF_FAIL(element->node, error, "its %s has an axis that is zero%s",
                         spellings[by].name, by == BY_XYAXES ? ", or two that are parallel" : "");
    }
    *rotation = by == BY_EULER   ? mjcf_euler(model, first)
                : by == BY_ZAXIS ? turn_z_to(first)
                : by == BY_XYAXES
                    ? turn_x_and_z_to(vec3_unit(first), normal)
                    : quat_about(vec3_unit(first), values[3] * model->radians_per_unit);
    return IKB_OK;
}

ikb_status mjcf_placement(frame *placed, const mjcf_model *model, const mjcf_element *element,
                          ikb_error *error) {
    double position[3] = {0, 0, 0};
    TRY(mjcf_numbers(position, 3, element, "pos", error));
    placed->position = vec3_read(position);
    return read_rotation(&placed->rotation, model, element, error);
}

ikb_status mjcf_shape_placement(frame *placed, double *half_length, const mjcf_model *model,
                                const mjcf_element *element, ikb_error *error) {
    if (!mjcf_text(element, "fromto")) {
        return mjcf_placement(placed, model, element, error);
    }
    double ends[6] = {0};
    TRY(mjcf_numbers(ends, 6, element, "fromto", error));
    vec3 from = vec3_read(ends);
    vec3 to = vec3_read(ends + 3);
    if (!has_direction(vec3_sub(from, to))) {
        return MJCF_FAIL(element->node, error, "the two ends in its fromto are one point");
    }
    *placed = (frame){vec3_scale(vec3_add(from, to), 0.5), turn_z_to(vec3_sub(from, to))};
    *half_length = vec3_length(vec3_sub(from, to)) / 2;
    return IKB_OK;
}
