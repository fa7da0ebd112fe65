/* Spheres on links, and the pairs of links that are not checked, in cuRobo's form. */
#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/collisions/shapes.h"
#include "scenarios/formats/notices.h"
#include "scenarios/settings/document.h"

typedef struct sphere_reader {
    asset *robot;
    const setting *section;
    double scale; /* of metres */
    notice_list notices;
    LIST(link_shape) shapes;
    LIST(link_pair) ignored;
} sphere_reader;

static const length_units metres = {.metres_per_unit = 1};

const setting *curobo_kinematics(const setting *root) {
    const setting *wrapped = setting_get(root, "robot_cfg");
    return setting_get(wrapped ? wrapped : root, "kinematics");
}

/* cuRobo passes over such names in silence, and its own files have some that are misspelt. */
static int find_link_or_warn(sphere_reader *reader, const char *name, int line) {
    const ikb_rig *rig = reader->robot->rig;
    int joint = ikb_rig_find_link(rig, name);
    if (joint < 0) {
        notices_add(&reader->notices, line, name, "ignoring '%.200s', which is no link of the rig",
                    name);
    }
    return joint;
}

static bool is_listed(const setting *names, const char *name) {
    SETTING_EACH(each, names) {
        if (setting_is(each, name)) {
            return true;
        }
    }
    return !names;
}

static ikb_status read_buffer(double *buffer, const setting *value, ikb_error *error) {
    return setting_number(buffer, value, -SHAPE_LENGTH_LIMIT, SHAPE_LENGTH_LIMIT, error);
}

static ikb_status read_sphere(sphere_reader *reader, int joint, double growth, const setting *map,
                              ikb_error *error) {
    const setting *centre;
    const setting *radius;
    ikb_shape sphere = {.frame.rotation[3] = 1, .kind = IKB_SPHERE};
    TRY(setting_keys(map, WORDS("center", "radius"), error));
    TRY(setting_require(&centre, map, "center", error));
    TRY(setting_require(&radius, map, "radius", error));
    TRY(shape_read_point(sphere.frame.position, centre, metres, error));
    TRY(read_buffer(&sphere.radius, radius, error));
    sphere.radius += growth;
    if (sphere.radius < 0) {
        notices_add(&reader->notices, radius->line, ikb_rig_joint(reader->robot->rig, joint)->link,
                    "a sphere with a negative radius is switched off, as in cuRobo");
        return IKB_OK;
    }
    link_shape added = {.joint = joint, .shape = shape_scaled(sphere, reader->scale)};
    return TRY_APPEND(&reader->robot->memory, reader->shapes, added) ? IKB_OK : FAIL_MEMORY(error);
}

/* collision_sphere_buffer grows the spheres against obstacles, but not against each other. */
static ikb_status read_link(sphere_reader *reader, const setting *entry, ikb_error *error) {
    const setting name = setting_key_of(entry);
    const setting *buffer = setting_get(reader->section, "collision_sphere_buffer");
    int joint = 0;
    double growth = 0;
    if (buffer && buffer->kind == SETTING_MAP) {
        buffer = setting_get(buffer, entry->key);
    }
    TRY(read_buffer(&growth, buffer, error));
    TRY(setting_link(&joint, &name, reader->robot->rig, error));
    TRY(entry->kind == SETTING_EMPTY ? IKB_OK : setting_expect(entry, SETTING_LIST, error));
    reader->robot->spheres.self_margins[joint] -= growth * reader->scale;
    SETTING_EACH(map, entry) {
        TRY(read_sphere(reader, joint, growth, map, error));
    }
    return IKB_OK;
}

static ikb_status read_links(sphere_reader *reader, arena *memory, ikb_error *error) {
    const setting *links;
    const setting *chosen = setting_get(reader->section, "collision_link_names");
    TRY(setting_require(&links, reader->section, "collision_spheres", error));
    if (links->kind == SETTING_TEXT) {
        setting *other;
        const char *path = path_resolve(memory, links->text, links->source);
        SETTING_TRY(links, error, document_read(&other, memory, path, error));
        TRY(setting_require(&links, other, "collision_spheres", error));
    }
    TRY(setting_expect(links, SETTING_MAP, error));
    TRY(setting_expect(chosen, SETTING_LIST, error));
    SETTING_EACH(entry, links) {
        if (is_listed(chosen, entry->key)) {
            TRY(read_link(reader, entry, error));
        } else {
            notices_add(&reader->notices, entry->line, entry->key,
                        "the spheres of '%.200s' are not used: it is not in collision_link_names",
                        entry->key);
        }
    }
    return IKB_OK;
}

static ikb_status read_self_buffers(sphere_reader *reader, ikb_error *error) {
    const setting *buffers = setting_get(reader->section, "self_collision_buffer");
    TRY(setting_expect(buffers, SETTING_MAP, error));
    SETTING_EACH(entry, buffers) {
        double buffer = 0;
        TRY(read_buffer(&buffer, entry, error));
        int joint = find_link_or_warn(reader, entry->key, entry->line);
        if (joint >= 0) {
            reader->robot->spheres.self_margins[joint] += buffer * reader->scale;
        }
    }
    return IKB_OK;
}

static ikb_status read_ignored(sphere_reader *reader, ikb_error *error) {
    const setting *ignored = setting_get(reader->section, "self_collision_ignore");
    TRY(setting_expect(ignored, SETTING_MAP, error));
    SETTING_EACH(entry, ignored) {
        int first = find_link_or_warn(reader, entry->key, entry->line);
        SETTING_EACH_OF(other, setting_get(ignored, entry->key)) {
            TRY(setting_expect(other, SETTING_TEXT, error));
            link_pair pair = {first, find_link_or_warn(reader, other->text, other->line)};
            if (pair.first >= 0 && pair.second >= 0) {
                (void)TRY_APPEND(&reader->robot->memory, reader->ignored, pair);
            }
        }
    }
    reader->robot->spheres.lists_pairs = ignored != NULL;
    return IKB_OK;
}

/* The spheres replace the links' shapes, but not the world's, nor the pairs that the rig excludes.
 */
static void keep_from_rig(sphere_reader *reader) {
    asset *robot = reader->robot;
    for (int i = 0; i < robot->geometry.shape_count; i++) {
        if (robot->geometry.shapes[i].joint < 0) {
            (void)TRY_APPEND(&robot->memory, reader->shapes, robot->geometry.shapes[i]);
        }
    }
    for (int i = 0; !robot->spheres.is_given && i < robot->geometry.excluded_count; i++) {
        (void)TRY_APPEND(&robot->memory, reader->ignored, robot->geometry.excluded[i]);
    }
}

static ikb_status read_section(sphere_reader *reader, arena *memory, ikb_error *error) {
    asset *robot = reader->robot;
    robot_geometry *geometry = &robot->geometry;
    TRY(units_per_metre(&reader->scale, robot->metres_per_unit, reader->section, error));
    keep_from_rig(reader);
    *geometry = (robot_geometry){.file = text_print(&robot->memory, "%s", reader->section->source)};
    robot->spheres = (sphere_settings){
        .is_given = true,
        .self_margins = TRY_NEW(&robot->memory, double, ikb_rig_joint_count(robot->rig))};
    TRY(arena_status(&robot->memory, error));
    TRY(read_links(reader, memory, error));
    TRY(read_self_buffers(reader, error));
    TRY(read_ignored(reader, error));
    geometry->shapes = reader->shapes.items;
    geometry->shape_count = reader->shapes.count;
    geometry->excluded = reader->ignored.items;
    geometry->excluded_count = reader->ignored.count;
    return arena_status(&robot->memory, error);
}

ikb_status curobo_read_spheres(asset *self, arena *memory, const setting *kinematics,
                               ikb_error *error) {
    sphere_reader reader = {.robot = self, .section = kinematics};
    ikb_status status = read_section(&reader, memory, error);
    return notices_finish(&reader.notices, kinematics->source, status, error);
}

static ikb_status apply_file(asset *self, arena *memory, const char *path, ikb_error *error) {
    setting *root;
    TRY(document_read(&root, memory, path, error));
    const setting *section = curobo_kinematics(root);
    if (!section) {
        TRY(setting_keys(root,
                         WORDS("robot", "collision_spheres", "collision_link_names",
                               "collision_sphere_buffer", "self_collision_buffer",
                               "self_collision_ignore", "lock_joints", "extra_links"),
                         error));
        section = root;
    }
    TRY(curobo_edit_rig(self, memory, section, error));
    return curobo_read_spheres(self, memory, section, error);
}

ikb_status sphere_file_apply(asset *self, const char *path, ikb_error *error) {
    arena memory = {0};
    ikb_status status = apply_file(self, &memory, path, error);
    arena_free(memory);
    return status;
}
