/* A moveit_msgs/PlanningScene. Its frames are worked out in metres, in the planning frame. */
#include "scenarios/collisions/moveit_values.h"
#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/collisions/surroundings.h"

/* Visits two lists of one length side by side. */
#define EACH_PAIR(one, other, map, first_key, second_key)                                          \
    for (const setting *(one) = setting_first_of(setting_get(map, first_key)),                     \
                       *(other) = setting_first_of(setting_get(map, second_key));                  \
         (one) && (other); (one) = (one)->next, (other) = (other)->next)

typedef struct named_frame {
    const char *name;
    frame pose;
} named_frame;

typedef struct scene_reader {
    surroundings *scene;
    double scale;             /* the rig's units in a metre */
    frame root;               /* where a virtual joint puts the rig's world */
    ikb_transform *links;     /* at the scene's robot state */
    LIST(named_frame) frames; /* fixed frames, and the objects so far */
} scene_reader;

static bool has_items(const setting *value) {
    return value && (value->count > 0 || (value->text && value->text[0]));
}

static frame link_frame(const scene_reader *reader, int joint) {
    frame link = joint < 0 ? FRAME_IDENTITY : frame_read(&reader->links[joint]);
    link.position = vec3_scale(link.position, 1 / reader->scale);
    return frame_mul(reader->root, link);
}

/* Leaves `found` alone if the message names no frame. */
static ikb_status find_frame(frame *found, const scene_reader *reader, const setting *message,
                             ikb_error *error) {
    const setting *id = setting_get(setting_get(message, "header"), "frame_id");
    const char *name = "";
    TRY(setting_text(&name, id, error));
    name += name[0] == '/';
    if (!name[0]) {
        return IKB_OK;
    }
    int joint = ikb_rig_find_link(reader->scene->rig, name);
    if (joint >= 0) {
        *found = link_frame(reader, joint);
        return IKB_OK;
    }
    for (int i = reader->frames.count - 1; i >= 0; i--) {
        if (strcmp(reader->frames.items[i].name, name) == 0) {
            *found = reader->frames.items[i].pose;
            return IKB_OK;
        }
    }
    return SETTING_FAIL(id, error,
                        "'%.200s' is no link, fixed frame or earlier object, nor 'world'", name);
}

static ikb_status add_frame(scene_reader *reader, const char *name, frame pose, ikb_error *error) {
    named_frame added = {name + (name[0] == '/'), pose};
    return TRY_APPEND(reader->scene->memory, reader->frames, added) ? IKB_OK : FAIL_MEMORY(error);
}

/* A fixed frame's transform takes points from `header.frame_id` to the planning frame, which MoveIt
 * writes as `child_frame_id`. */
static ikb_status read_fixed_frames(scene_reader *reader, const setting *list, ikb_error *error) {
    TRY(add_frame(reader, "world", FRAME_IDENTITY, error));
    TRY(setting_expect(list, SETTING_LIST, error));
    if (list && list->count > IKB_OBSTACLE_LIMIT) {
        return SETTING_FAIL(list, error, "there are more than %d", IKB_OBSTACLE_LIMIT);
    }
    SETTING_EACH(entry, list) {
        const char *planning = "";
        const char *name = "";
        frame pose;
        TRY(setting_text(&planning, setting_get(entry, "child_frame_id"), error));
        TRY(setting_text(&name, setting_get(setting_get(entry, "header"), "frame_id"), error));
        TRY(moveit_read_pose(&pose, setting_get(entry, "transform"), error));
        TRY(add_frame(reader, name, pose, error));
        TRY(add_frame(reader, planning, FRAME_IDENTITY, error));
    }
    return IKB_OK;
}

static ikb_status read_joints(scene_reader *reader, const setting *state, ikb_error *error) {
    const surroundings *scene = reader->scene;
    const setting *joints = setting_get(state, "joint_state");
    const setting *floating = setting_get(state, "multi_dof_joint_state");
    TRY(moveit_paired_lists(joints, "name", "position", error));
    EACH_PAIR(name, value, joints, "name", "position") {
        TRY(moveit_set_joint(scene->pose, scene->rig, name, value, false, error));
    }
    TRY(moveit_paired_lists(floating, "joint_names", "transforms", error));
    EACH_PAIR(name, transform, floating, "joint_names", "transforms") {
        frame pose;
        TRY(setting_expect(name, SETTING_TEXT, error));
        TRY(moveit_read_pose(&pose, transform, error));
        int joint = ikb_rig_find_joint(scene->rig, name->text);
        if (joint >= 0 && ikb_rig_joint(scene->rig, joint)->kind == IKB_FLOATING) {
            double *values = scene->pose + ikb_rig_pose_offset(scene->rig, joint);
            vec3_write(values, vec3_scale(pose.position, reader->scale));
            quat_write(values + 3, pose.rotation);
        } else if (joint < 0 && name == name->parent->first) {
            reader->root = pose;
        } else {
            return SETTING_FAIL(name, error, "'%.200s' is no floating joint of the rig",
                                name->text);
        }
    }
    return IKB_OK;
}

static ikb_status check_object(const setting *object, const char *name, ikb_error *error) {
    const setting *operation = setting_get(object, "operation");
    TRY(setting_keys(object,
                     WORDS("header", "id", "type", "pose", "operation", "primitives",
                           "primitive_poses", "meshes", "mesh_poses", "planes", "plane_poses",
                           "subframe_names", "subframe_poses"),
                     error));
    for (const char *const *key = WORDS("meshes", "planes"); *key; key++) {
        if (has_items(setting_get(object, *key))) {
            return SETTING_FAIL(setting_get(object, *key), error,
                                "'%.80s' has %s; put boxes, spheres or cylinders in their place",
                                name, *key);
        }
    }
    if (operation && !setting_is(operation, "0") && !setting_is(operation, "add") &&
        !setting_is(operation, "2") && !setting_is(operation, "append")) {
        return SETTING_FAIL(operation, error,
                            "'%.80s' is not added but changed; save the whole scene, not a diff",
                            name);
    }
    if (!has_items(setting_get(object, "primitives"))) {
        return SETTING_FAIL(object, error, "'%.80s' has no shape", name);
    }
    return moveit_paired_lists(object, "primitives", "primitive_poses", error);
}

/* Gives the object's shapes in the frame of the link `joint`. It is placed from `parent` unless its
 * header names a frame. */
static ikb_status read_object(scene_reader *reader, scene_shape_list *shapes, const setting *object,
                              int joint, frame parent, ikb_error *error) {
    const setting *id;
    frame pose;
    TRY(setting_require(&id, object, "id", error));
    TRY(setting_expect(id, SETTING_TEXT, error));
    TRY(check_object(object, id->text, error));
    TRY(find_frame(&parent, reader, object, error));
    TRY(moveit_read_pose(&pose, setting_get(object, "pose"), error));
    pose = frame_mul(parent, pose);
    frame in_link = frame_mul(frame_inverse(link_frame(reader, joint)), pose);
    EACH_PAIR(primitive, placement, object, "primitives", "primitive_poses") {
        ikb_shape shape;
        frame own;
        TRY(moveit_read_primitive(&shape, primitive, id->text, error));
        TRY(moveit_read_pose(&own, placement, error));
        shape = shape_scaled(shape_moved(frame_mul(in_link, own), shape), reader->scale);
        TRY(surroundings_add(reader->scene, shapes, (scene_shape){id->text, shape, joint}, object,
                             error));
    }
    return add_frame(reader, id->text, pose, error);
}

static ikb_status add_rule(surroundings *scene, const setting *name, const char *other,
                           bool is_checked, ikb_error *error) {
    pair_rule rule = {name->text, other, is_checked, name->source, name->line};
    return TRY_APPEND(scene->memory, scene->rules, rule) ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status read_attached(scene_reader *reader, const setting *list, ikb_error *error) {
    surroundings *scene = reader->scene;
    TRY(setting_expect(list, SETTING_LIST, error));
    SETTING_EACH(entry, list) {
        const setting *link;
        const setting *object;
        int joint = 0;
        TRY(setting_require(&link, entry, "link_name", error));
        TRY(setting_require(&object, entry, "object", error));
        TRY(setting_link(&joint, link, scene->rig, error));
        TRY(read_object(reader, &scene->held, object, joint, link_frame(reader, joint), error));
        SETTING_EACH_OF(touched, setting_get(entry, "touch_links")) {
            TRY(setting_expect(touched, SETTING_TEXT, error));
            TRY(add_rule(scene, touched, setting_get(object, "id")->text, false, error));
        }
    }
    return IKB_OK;
}

/* Gives the names that may touch anything by default. */
static ikb_status read_defaults(text_list *spared, surroundings *scene, const setting *matrix,
                                ikb_error *error) {
    TRY(moveit_paired_lists(matrix, "default_entry_names", "default_entry_values", error));
    EACH_PAIR(name, value, matrix, "default_entry_names", "default_entry_values") {
        bool is_allowed = false;
        TRY(setting_expect(name, SETTING_TEXT, error));
        TRY(setting_flag(&is_allowed, value, error));
        if (is_allowed) {
            (void)TRY_APPEND(scene->memory, *spared, name->text);
            TRY(add_rule(scene, name, NULL, false, error));
        }
    }
    return arena_status(scene->memory, error);
}

/* An entry that is false overrides a default, but leaves alone what an SRDF disables otherwise. */
static ikb_status read_matrix(surroundings *scene, const setting *matrix, ikb_error *error) {
    text_list spared = {0};
    TRY(read_defaults(&spared, scene, matrix, error));
    TRY(moveit_paired_lists(matrix, "entry_names", "entry_values", error));
    EACH_PAIR(name, entry, matrix, "entry_names", "entry_values") {
        const setting *row = entry->kind == SETTING_MAP ? setting_get(entry, "enabled") : entry;
        TRY(setting_expect(name, SETTING_TEXT, error));
        if (!row || row->kind != SETTING_LIST || row->count != name->parent->count) {
            return SETTING_FAIL(entry, error, "expected a row of %d flags", name->parent->count);
        }
        const setting *value = row->first;
        for (const setting *other = name->parent->first; other != name; other = other->next) {
            bool is_allowed = false;
            TRY(setting_flag(&is_allowed, value, error));
            if (is_allowed || text_index(spared, name->text) >= 0 ||
                text_index(spared, other->text) >= 0) {
                TRY(add_rule(scene, name, other->text, !is_allowed, error));
            }
            value = value->next;
        }
        scene->lists_pairs = true;
    }
    return IKB_OK;
}

static ikb_status refuse_changed_links(const setting *list, const char *key, double usual,
                                       ikb_error *error) {
    SETTING_EACH(entry, list) {
        double value = usual;
        TRY(setting_number(&value, setting_get(entry, key), -HUGE_VAL, HUGE_VAL, error));
        if (value != usual) {
            return SETTING_FAIL(entry, error,
                                "a link's %s must be %g; 'margin' keeps a distance instead", key,
                                usual);
        }
    }
    return IKB_OK;
}

static ikb_status check_scene(const setting *root, ikb_error *error) {
    const setting *world = setting_get(root, "world");
    const setting *octomap = setting_get(world, "octomap");
    TRY(setting_keys(root,
                     WORDS("name", "robot_state", "robot_model_name", "fixed_frame_transforms",
                           "allowed_collision_matrix", "link_padding", "link_scale",
                           "object_colors", "world", "is_diff"),
                     error));
    TRY(setting_keys(world, WORDS("collision_objects", "octomap"), error));
    if (has_items(setting_get(setting_get(octomap, "octomap"), "data")) ||
        has_items(setting_get(octomap, "data"))) {
        return SETTING_FAIL(octomap, error,
                            "an octomap cannot be an obstacle; put boxes in its place");
    }
    TRY(refuse_changed_links(setting_get(root, "link_padding"), "padding", 0, error));
    TRY(refuse_changed_links(setting_get(root, "link_scale"), "scale", 1, error));
    return setting_expect(setting_get(world, "collision_objects"), SETTING_LIST, error);
}

ikb_status surroundings_read_moveit(surroundings *self, const setting *root, const setting *state,
                                    ikb_error *error) {
    const setting *own_state = setting_get(root, "robot_state");
    const setting *attached = setting_get(state, "attached_collision_objects");
    scene_reader reader = {.scene = self, .root = FRAME_IDENTITY};
    reader.links = TRY_NEW(self->memory, ikb_transform, ikb_rig_joint_count(self->rig));
    TRY(arena_status(self->memory, error));
    TRY(units_per_metre(&reader.scale, self->units.metres_per_unit, root, error));
    TRY(check_scene(root, error));
    TRY(read_fixed_frames(&reader, setting_get(root, "fixed_frame_transforms"), error));
    TRY(read_joints(&reader, own_state, error));
    TRY(read_joints(&reader, state, error));
    ikb_forward_kinematics(reader.links, self->rig, self->pose);
    SETTING_EACH(object, setting_get(setting_get(root, "world"), "collision_objects")) {
        TRY(read_object(&reader, &self->obstacles, object, self->base, FRAME_IDENTITY, error));
    }
    attached =
        has_items(attached) ? attached : setting_get(own_state, "attached_collision_objects");
    TRY(read_attached(&reader, attached, error));
    return read_matrix(self, setting_get(root, "allowed_collision_matrix"), error);
}
