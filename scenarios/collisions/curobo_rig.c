/* What a cuRobo robot file does to its URDF: it adds links, locks joints and narrows limits. */
#include <unistd.h>

#include "scenarios/collisions/robot_shapes.h"
#include "scenarios/collisions/shapes.h"
#include "scenarios/formats/forest.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/settings/document.h"
#include "solvers/core/joint.h"

/* The rig's joints in their order, and after them the extra ones. */
typedef struct rig_edit {
    arena *memory;
    const ikb_rig *rig;
    ikb_joint *joints;
    int count;
} rig_edit;

ikb_status curobo_read_pose(ikb_transform *pose, const setting *value, ikb_error *error) {
    double numbers[7] = {0, 0, 0, 1, 0, 0, 0};
    TRY(setting_numbers(numbers, COUNT_OF(numbers), value, error));
    quat turn = {numbers[4], numbers[5], numbers[6], numbers[3]};
    if (!quat_is_usable(turn) || !(vec3_length(vec3_read(numbers)) <= SHAPE_LENGTH_LIMIT)) {
        return SETTING_FAIL(value, error, "expected a pose as [x, y, z, qw, qx, qy, qz]");
    }
    frame_write(pose, (frame){vec3_read(numbers), quat_unit(turn)});
    return IKB_OK;
}

static ikb_status read_motion(ikb_joint *joint, const setting *map, ikb_error *error) {
    const setting *type;
    int choice = 0;
    TRY(setting_require(&type, map, "joint_type", error));
    TRY(setting_choice(&choice, type,
                       WORDS("FIXED", "X_PRISM", "Y_PRISM", "Z_PRISM", "X_ROT", "Y_ROT", "Z_ROT",
                             "X_PRISM_NEG", "Y_PRISM_NEG", "Z_PRISM_NEG", "X_ROT_NEG", "Y_ROT_NEG",
                             "Z_ROT_NEG"),
                       error));
    if (choice-- == 0) {
        return IKB_OK;
    }
    double limits[2] = {-HUGE_VAL, HUGE_VAL};
    double speeds[2] = {-HUGE_VAL, HUGE_VAL};
    TRY(setting_numbers(limits, 2, setting_get(map, "joint_limits"), error));
    TRY(setting_numbers(speeds, 2, setting_get(map, "joint_velocity_limits"), error));
    joint->kind = choice % 6 < 3 ? IKB_SLIDER : IKB_HINGE;
    vec3_write(joint->axis, vec3_scale(coordinate_axis(choice % 3), choice < 6 ? 1 : -1));
    joint->lower = limits[0];
    joint->upper = limits[1];
    joint->max_speed = speeds[1] > 0 ? speeds[1] : HUGE_VAL;
    return IKB_OK;
}

static ikb_status add_extra_link(rig_edit *edit, const setting *map, ikb_error *error) {
    ikb_joint *joint = &edit->joints[edit->count++];
    *joint = ikb_default_joint();
    joint->name = joint->link = map->key;
    TRY(setting_keys(map,
                     WORDS("link_name", "joint_name", "joint_type", "parent_link_name",
                           "child_link_name", "fixed_transform", "joint_limits",
                           "joint_velocity_limits", "link_mass", "link_com", "link_inertia"),
                     error));
    TRY(setting_text(&joint->link, setting_get(map, "link_name"), error));
    TRY(setting_text(&joint->name, setting_get(map, "joint_name"), error));
    TRY(curobo_read_pose(&joint->origin, setting_get(map, "fixed_transform"), error));
    return read_motion(joint, map, error);
}

static int find_link(const rig_edit *edit, const char *name) {
    for (int i = ikb_rig_joint_count(edit->rig); i < edit->count; i++) {
        if (strcmp(edit->joints[i].link, name) == 0) {
            return i;
        }
    }
    return ikb_rig_find_link(edit->rig, name);
}

/* A parent that is no link is a new root, as under a virtual base. */
static ikb_status join_extra_link(rig_edit *edit, int index, const setting *map,
                                  const setting *base, ikb_error *error) {
    const setting *parent;
    TRY(setting_require(&parent, map, "parent_link_name", error));
    TRY(setting_expect(parent, SETTING_TEXT, error));
    int *above = &edit->joints[index].parent;
    *above = find_link(edit, parent->text);
    if (*above < 0 && setting_is(base, parent->text)) {
        *above = edit->count++;
        edit->joints[*above] = ikb_default_joint();
        edit->joints[*above].name = edit->joints[*above].link = parent->text;
    }
    TRY(*above < 0 ? setting_link(above, parent, edit->rig, error) : IKB_OK);
    int child = -1;
    TRY(setting_link(&child, setting_get(map, "child_link_name"), edit->rig, error));
    if (child >= 0) {
        edit->joints[child].parent = index;
    }
    return IKB_OK;
}

static void fix_joint(ikb_joint *joint, double value) {
    vec3 axis = vec3_read(joint->axis);
    frame motion = joint->kind == IKB_HINGE ? (frame){.rotation = quat_about(axis, value)}
                                            : (frame){vec3_scale(axis, value), QUAT_IDENTITY};
    ikb_joint fixed = ikb_default_joint();
    fixed.name = joint->name;
    fixed.link = joint->link;
    fixed.parent = joint->parent;
    frame_write(&fixed.origin, frame_mul(frame_read(&joint->origin), motion));
    *joint = fixed;
}

static ikb_status lock_joint(rig_edit *edit, const setting *entry, ikb_error *error) {
    int index = 0;
    double value = 0;
    while (index < edit->count && strcmp(edit->joints[index].name, entry->key) != 0) {
        index++;
    }
    if (index == edit->count) {
        return SETTING_FAIL(entry, error, "the rig has no such joint to lock");
    }
    TRY(setting_number(&value, entry, -SHAPE_LENGTH_LIMIT, SHAPE_LENGTH_LIMIT, error));
    if (edit->joints[index].kind == IKB_FIXED) {
        return IKB_OK;
    }
    if (!joint_is_scalar(&edit->joints[index])) {
        return SETTING_FAIL(entry, error, "only a hinge or a slider can be locked at a value");
    }
    fix_joint(&edit->joints[index], value);
    for (ikb_joint *other = edit->joints; other < edit->joints + edit->count; other++) {
        if (other->leader == index) {
            fix_joint(other, other->multiplier * value + other->offset);
        }
    }
    return IKB_OK;
}

static ikb_status clip_limits(rig_edit *edit, const setting *value, ikb_error *error) {
    double inset = 0;
    TRY(setting_number(&inset, value, 0, HUGE_VAL, error));
    for (ikb_joint *joint = edit->joints; joint < edit->joints + edit->count; joint++) {
        double taken = joint_is_scalar(joint) ? fmin(inset, (joint->upper - joint->lower) / 2) : 0;
        joint->lower += taken;
        joint->upper -= taken;
    }
    return IKB_OK;
}

static void move_joint(int *joint, const int *placed) {
    *joint = *joint < 0 ? -1 : placed[*joint];
}

static void move_geometry(robot_geometry *geometry, const int *placed) {
    for (int i = 0; i < geometry->shape_count; i++) {
        move_joint(&geometry->shapes[i].joint, placed);
    }
    for (int i = 0; i < geometry->excluded_count; i++) {
        move_joint(&geometry->excluded[i].first, placed);
        move_joint(&geometry->excluded[i].second, placed);
    }
}

/* Puts parents first again, and moves what the asset knows of each joint along with it. */
static ikb_status replace_rig(asset *self, const rig_edit *edit, ikb_error *error) {
    int *parents = TRY_NEW(edit->memory, int, edit->count);
    int *order = TRY_NEW(edit->memory, int, edit->count);
    int *placed = TRY_NEW(edit->memory, int, edit->count);
    ikb_joint *sorted = TRY_NEW(edit->memory, ikb_joint, edit->count);
    bool *implied = TRY_NEW(&self->memory, bool, edit->count);
    const char **faults = TRY_NEW(&self->memory, const char *, edit->count);
    TRY(arena_status(edit->memory, error));
    TRY(arena_status(&self->memory, error));
    for (int i = 0; i < edit->count; i++) {
        parents[i] = edit->joints[i].parent;
    }
    int stray;
    TRY(forest_order(order, &stray, parents, edit->count, error));
    if (stray >= 0) {
        return FAIL(error, IKB_BAD_INPUT, "link '%s' is its own ancestor",
                    edit->joints[stray].link);
    }
    for (int i = 0; i < edit->count; i++) {
        placed[order[i]] = i;
    }
    for (int i = 0; i < edit->count; i++) {
        bool is_old = order[i] < ikb_rig_joint_count(edit->rig);
        sorted[i] = edit->joints[order[i]];
        move_joint(&sorted[i].parent, placed);
        move_joint(&sorted[i].leader, placed);
        implied[i] = is_old && self->implied && self->implied[order[i]];
        faults[i] = is_old && self->faults ? self->faults[order[i]] : NULL;
    }
    ikb_rig *rig;
    TRY(ikb_rig_create(&rig, sorted, edit->count, error));
    move_geometry(&self->geometry, placed);
    ikb_rig_destroy(self->rig);
    self->rig = rig;
    self->implied = implied;
    self->faults = faults;
    return IKB_OK;
}

static ikb_status change_joints(asset *self, arena *memory, const setting *kinematics,
                                ikb_error *error) {
    const setting *extra = setting_get(kinematics, "extra_links");
    const setting *locked = setting_get(kinematics, "lock_joints");
    const setting *inset = setting_get(setting_get(kinematics, "cspace"), "position_limit_clip");
    if (!extra && !locked && !inset) {
        return IKB_OK;
    }
    if (self->animation || self->metres_per_unit != 1) {
        return SETTING_FAIL(kinematics, error,
                            "only a robot in metres takes extra links and locked joints");
    }
    TRY(setting_expect(extra, SETTING_MAP, error));
    TRY(setting_expect(locked, SETTING_MAP, error));
    int index = ikb_rig_joint_count(self->rig);
    rig_edit edit = {memory, self->rig,
                     TRY_NEW(memory, ikb_joint, index + (extra ? extra->count : 0) + 1), index};
    if (!edit.joints) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < edit.count; i++) {
        edit.joints[i] = *ikb_rig_joint(self->rig, i);
    }
    SETTING_EACH(map, extra) {
        TRY(add_extra_link(&edit, map, error));
    }
    SETTING_EACH(map, extra) {
        TRY(join_extra_link(&edit, index++, map, setting_get(kinematics, "base_link"), error));
    }
    SETTING_EACH(entry, locked) {
        TRY(lock_joint(&edit, entry, error));
    }
    TRY(clip_limits(&edit, inset, error));
    SETTING_TRY(extra ? extra : kinematics, error, replace_rig(self, &edit, error));
    return IKB_OK;
}

ikb_status curobo_edit_rig(asset *self, arena *memory, const setting *kinematics,
                           ikb_error *error) {
    TRY(setting_expect(kinematics, SETTING_MAP, error));
    TRY(change_joints(self, memory, kinematics, error));
    int base = -1;
    TRY(setting_link(&base, setting_get(kinematics, "base_link"), self->rig, error));
    self->own_base = base < 0 ? NULL : ikb_rig_joint(self->rig, base)->link;
    const setting *tools = setting_get(kinematics, "tool_frames");
    LIST(int) tips = {0};
    SETTING_EACH_OF(name, tools ? tools : setting_get(kinematics, "ee_link")) {
        int tip = 0;
        TRY(setting_link(&tip, name, self->rig, error));
        (void)TRY_APPEND(&self->memory, tips, tip);
    }
    self->own_tips = tips.items;
    self->own_tip_count = tips.count;
    return arena_status(&self->memory, error);
}

/* cuRobo keeps content/configs/robot/NAME.yml, whose paths start from content/assets. */
static ikb_status find_urdf(const char **path, arena *memory, const setting *written,
                            ikb_error *error) {
    const char *slash = strrchr(written->text, '/');
    const char *tried[] = {written->text, text_print(memory, "../../assets/%s", written->text),
                           slash ? slash + 1 : written->text};
    TRY(arena_status(memory, error));
    for (size_t i = 0; i < COUNT_OF(tried); i++) {
        *path = path_resolve(memory, tried[i], written->source);
        if (access(*path, F_OK) == 0) {
            return IKB_OK;
        }
    }
    return SETTING_FAIL(written, error,
                        "'%.200s' is neither beside this file nor in ../../assets; give the URDF "
                        "with --rig, and this file with --spheres",
                        written->text);
}

ikb_status curobo_rig_read(asset **out, arena *memory, const setting *kinematics,
                           ikb_error *error) {
    const setting *written;
    const char *path;
    TRY(setting_require(&written, kinematics, "urdf_path", error));
    TRY(setting_expect(written, SETTING_TEXT, error));
    TRY(find_urdf(&path, memory, written, error));
    TRY(asset_read(out, path, NULL, error));
    TRY(curobo_edit_rig(*out, memory, kinematics, error));
    return setting_get(kinematics, "collision_spheres")
               ? curobo_read_spheres(*out, memory, kinematics, error)
               : IKB_OK;
}
