/* cuRobo's scenes: under each kind of shape, obstacles by name, in metres in the base's frame. */
#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/collisions/surroundings.h"

#define LOOK_KEYS "name", "color", "texture", "texture_id", "material"

static const length_units metres = {.metres_per_unit = 1};

static ikb_status need_size(double *size, const setting *map, const char *key, ikb_error *error) {
    const setting *value;
    TRY(setting_require(&value, map, key, error));
    return shape_read_size(size, value, metres, error);
}

static ikb_status read_cuboid(ikb_shape *shape, const setting *map, ikb_error *error) {
    const setting *sides;
    TRY(setting_keys(map, WORDS("pose", "dims", LOOK_KEYS), error));
    TRY(setting_require(&sides, map, "dims", error));
    TRY(setting_numbers(shape->half, 3, sides, error));
    double *half = shape->half;
    SETTING_EACH(side, sides) {
        TRY(shape_read_size(half, side, metres, error));
        *half++ /= 2;
    }
    return IKB_OK;
}

/* `position` is the older way to place it, and wins. */
static ikb_status read_sphere(ikb_shape *shape, const setting *map, ikb_error *error) {
    TRY(setting_keys(map, WORDS("pose", "position", "radius", LOOK_KEYS), error));
    TRY(shape_read_point(shape->frame.position, setting_get(map, "position"), metres, error));
    return need_size(&shape->radius, map, "radius", error);
}

static ikb_status read_capsule(ikb_shape *shape, const setting *map, ikb_error *error) {
    double base[3] = {0, 0, 0};
    double tip[3] = {0, 0, 0};
    TRY(setting_keys(map, WORDS("pose", "base", "tip", "radius", LOOK_KEYS), error));
    TRY(shape_read_point(base, setting_get(map, "base"), metres, error));
    TRY(shape_read_point(tip, setting_get(map, "tip"), metres, error));
    frame pose = frame_read(&shape->frame);
    shape_span(shape, frame_apply(pose, vec3_read(base)), frame_apply(pose, vec3_read(tip)));
    return need_size(&shape->radius, map, "radius", error);
}

static ikb_status read_cylinder(ikb_shape *shape, const setting *map, ikb_error *error) {
    TRY(setting_keys(map, WORDS("pose", "height", "radius", LOOK_KEYS), error));
    TRY(need_size(&shape->half[2], map, "height", error));
    shape->half[2] /= 2;
    return need_size(&shape->radius, map, "radius", error);
}

ikb_status surroundings_read_curobo(surroundings *self, const setting *root, ikb_error *error) {
    static const struct {
        const char *key;
        ikb_shape_kind kind;
        ikb_status (*read)(ikb_shape *shape, const setting *map, ikb_error *error);
    } kinds[] = {{"cuboid", IKB_BOX, read_cuboid},
                 {"sphere", IKB_SPHERE, read_sphere},
                 {"capsule", IKB_CAPSULE, read_capsule},
                 {"cylinder", IKB_CYLINDER, read_cylinder},
                 {"mesh"},
                 {"voxel"},
                 {"blox"}};
    double scale;
    TRY(units_per_metre(&scale, self->units.metres_per_unit, root, error));
    TRY(setting_keys(
        root, WORDS("cuboid", "sphere", "capsule", "cylinder", "mesh", "voxel", "blox"), error));
    for (size_t k = 0; k < COUNT_OF(kinds); k++) {
        const setting *obstacles = setting_get(root, kinds[k].key);
        TRY(setting_expect(obstacles, SETTING_MAP, error));
        SETTING_EACH(map, obstacles) {
            ikb_shape shape = {.kind = kinds[k].kind};
            if (!kinds[k].read) {
                return SETTING_FAIL(map, error,
                                    "a %s cannot be an obstacle; use cuboids, spheres, capsules "
                                    "and cylinders",
                                    kinds[k].key);
            }
            TRY(curobo_read_pose(&shape.frame, setting_get(map, "pose"), error));
            TRY(kinds[k].read(&shape, map, error));
            TRY(surroundings_add(self, &self->obstacles,
                                 (scene_shape){map->key, shape_scaled(shape, scale)}, map, error));
        }
    }
    return IKB_OK;
}
