/* Generated limbs, chains and trees. Every bone lies along its own Z axis. */
#include "scenarios/loader/rigs.h"
#include "solvers/core/joint.h"

enum { BONE_LIMIT = 10000 };

typedef enum joint_style {
    ALL_BALLS,
    CROSSED_HINGES,
    BALLS_AND_HINGES,
    PARALLEL_HINGES
} joint_style;

typedef struct bone_style {
    int joints; /* a joint_style */
    double length;
    double limit; /* either way, of every hinge, swing and twist */
} bone_style;

typedef struct tree_shape {
    bone_style style;
    int trunk, branches, bones, levels;
    int tip_count;
} tree_shape;

static const length_units metres = {.metres_per_unit = 1};

static ikb_status read_bone_length(double *length, const setting *value, ikb_error *error) {
    TRY(setting_length(length, value, metres, error));
    return *length >= 0 ? IKB_OK : SETTING_FAIL(value, error, "a length cannot be negative");
}

static ikb_status read_style(bone_style *style, const setting *options, ikb_error *error) {
    *style = (bone_style){ALL_BALLS, 1, HUGE_VAL};
    const setting *limit = setting_get(options, "limit");
    TRY(setting_choice(&style->joints, setting_get(options, "joint"),
                       WORDS("ball", "hinge", "mixed", "planar"), error));
    TRY(read_bone_length(&style->length, setting_get(options, "length"), error));
    TRY(setting_angle(&style->limit, limit, error));
    if (limit && !(style->limit > 0 && style->limit <= PI)) {
        return SETTING_FAIL(limit, error, "must be above 0 and at most 180deg, not %s",
                            limit->text);
    }
    return IKB_OK;
}

/* The `place`th bone from the root, starting `offset` along its parent. */
static ikb_joint *add_bone(rig_draft *draft, const bone_style *style, int place, double offset) {
    bool odd = place % 2 == 1;
    bool is_ball = style->joints == ALL_BALLS || (style->joints == BALLS_AND_HINGES && !odd);
    ikb_joint *joint = draft_add(draft, is_ball ? IKB_BALL : IKB_HINGE,
                                 text_print(draft->memory, "bone%d", draft->count + 1));
    bool about_y = style->joints == CROSSED_HINGES && odd;
    vec3_write(joint->axis, is_ball ? (vec3){0, 0, 1} : (vec3){!about_y, about_y, 0});
    joint->origin.position[2] = offset;
    joint->lower = -style->limit;
    joint->upper = style->limit;
    joint->swing = is_ball ? style->limit : HUGE_VAL;
    return joint;
}

ikb_status generate_chain(rig_draft *draft, const setting *options, ikb_error *error) {
    bone_style style;
    int bones = 10;
    const setting *lengths = setting_get(options, "lengths");
    TRY(setting_keys(options, WORDS("bones", "joint", "length", "lengths", "limit"), error));
    TRY(read_style(&style, options, error));
    TRY(setting_expect(lengths, SETTING_LIST, error));
    bones = lengths ? lengths->count : bones;
    TRY(setting_integer(&bones, setting_get(options, "bones"), 1, BONE_LIMIT, error));
    if (lengths && (lengths->count != bones || bones < 1 || bones > BONE_LIMIT)) {
        return SETTING_FAIL(lengths, error, "expected a length for each of 1 to %d bones",
                            BONE_LIMIT);
    }
    TRY(draft_reserve(draft, (size_t)bones + 1, error));
    const setting *length = lengths ? lengths->first : NULL;
    for (int i = 0; i < bones; i++) {
        add_bone(draft, &style, i, i == 0 ? 0 : style.length);
        TRY(read_bone_length(&style.length, length, error));
        length = length ? length->next : NULL;
    }
    draft_add(draft, IKB_FIXED, "tip")->origin.position[2] = style.length;
    return IKB_OK;
}

/* Branches lean 45 degrees from their parent, evenly spaced around it. */
static void add_branches(rig_draft *draft, tree_shape *shape, int level) {
    int fork = draft->count - 1;
    if (level == shape->levels) {
        const char *name = text_print(draft->memory, "tip%d", ++shape->tip_count);
        draft_add(draft, IKB_FIXED, name)->origin.position[2] = shape->style.length;
        return;
    }
    int place = shape->trunk + level * shape->bones;
    for (int branch = 0; branch < shape->branches; branch++) {
        ikb_joint *first =
            add_bone(draft, &shape->style, place, place > 0 ? shape->style.length : 0);
        quat heading = quat_about((vec3){0, 0, 1}, 2 * PI * branch / shape->branches);
        quat_write(first->origin.rotation, quat_mul(heading, quat_about((vec3){1, 0, 0}, PI / 4)));
        first->parent = fork;
        for (int i = 1; i < shape->bones; i++) {
            add_bone(draft, &shape->style, place + i, shape->style.length);
        }
        add_branches(draft, shape, level + 1);
    }
}

ikb_status generate_tree(rig_draft *draft, const setting *options, ikb_error *error) {
    tree_shape shape = {.trunk = 3, .branches = 2, .bones = 4, .levels = 1};
    TRY(setting_keys(
        options, WORDS("trunk", "branches", "bones", "levels", "joint", "length", "limit"), error));
    TRY(read_style(&shape.style, options, error));
    TRY(setting_integer(&shape.trunk, setting_get(options, "trunk"), 0, BONE_LIMIT, error));
    TRY(setting_integer(&shape.branches, setting_get(options, "branches"), 1, 256, error));
    TRY(setting_integer(&shape.bones, setting_get(options, "bones"), 1, BONE_LIMIT, error));
    TRY(setting_integer(&shape.levels, setting_get(options, "levels"), 1, 16, error));
    double bones = shape.trunk;
    for (int level = 1; level <= shape.levels; level++) {
        bones += pow(shape.branches, level) * shape.bones;
    }
    if (bones > BONE_LIMIT) {
        return SETTING_FAIL(options, error, "this makes %.6g bones, and the most is %d", bones,
                            BONE_LIMIT);
    }
    TRY(draft_reserve(draft, 2 * (size_t)bones, error));
    for (int i = 0; i < shape.trunk; i++) {
        add_bone(draft, &shape.style, i, i == 0 ? 0 : shape.style.length);
    }
    add_branches(draft, &shape, 0);
    return IKB_OK;
}

ikb_status generate_two_bone(rig_draft *draft, const setting *options, ikb_error *error) {
    bool has_wrist = false;
    TRY(setting_keys(options, WORDS("upper", "lower", "elbow", "wrist"), error));
    TRY(setting_flag(&has_wrist, setting_get(options, "wrist"), error));
    TRY(draft_reserve(draft, 3, error));
    ikb_joint *shoulder = draft_add(draft, IKB_BALL, "upper");
    ikb_joint *elbow = draft_add(draft, IKB_HINGE, "lower");
    ikb_joint *tip = draft_add(draft, has_wrist ? IKB_BALL : IKB_FIXED, "tip");
    vec3_write(shoulder->axis, (vec3){0, 0, 1});
    vec3_write(tip->axis, (vec3){0, 0, 1});
    elbow->origin.position[2] = 1;
    tip->origin.position[2] = 1;
    TRY(read_bone_length(&elbow->origin.position[2], setting_get(options, "upper"), error));
    TRY(read_bone_length(&tip->origin.position[2], setting_get(options, "lower"), error));
    return joint_read_range(elbow, setting_get(options, "elbow"), metres, error);
}
