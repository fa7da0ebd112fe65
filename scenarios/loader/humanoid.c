/* The generated humanoid: a T-pose in metres, Y up, facing +Z with its left side at +X, and its
 * soles at y = 0. At rest every bone's frame is parallel to the world's. */
#include "scenarios/loader/rigs.h"
#include "solvers/core/joint.h"

#define HEIGHT 1.8
#define DEGREES (PI / 180)

typedef struct body_part {
    const char *name;
    ikb_joint_kind kind;
    vec3 offset;         /* from the part before */
    vec3 axis;           /* of a hinge, or of a ball's twist */
    double lower, upper; /* degrees, of a hinge or a twist */
    double swing;        /* degrees */
    vec3 cone;           /* where a ball's axis points in the middle of its range */
} body_part;

enum { HIPS = 0, CHEST = 3 };

static const body_part trunk[] = {
    {"Hips", IKB_FLOATING, {0, 0.98, 0}},
    {"Spine", IKB_BALL, {0, 0.10, 0}, {0, 1, 0}, -20, 20, 25, {0, 1, 0.1}},
    {"Spine1", IKB_BALL, {0, 0.12, 0}, {0, 1, 0}, -20, 20, 25, {0, 1, 0.1}},
    {"Spine2", IKB_BALL, {0, 0.13, 0}, {0, 1, 0}, -20, 20, 20, {0, 1, 0.1}},
    {"Neck", IKB_BALL, {0, 0.19, 0}, {0, 1, 0}, -35, 35, 35, {0, 1, 0}},
    {"Head", IKB_BALL, {0, 0.09, 0}, {0, 1, 0}, -45, 45, 35, {0, 1, 0}},
    {"HeadTop_End", IKB_FIXED, {0, 0.19, 0}},
    {0}};

/* The left side. The wrist's twist stands for that of the forearm. */
static const body_part arm[] = {
    {"Shoulder", IKB_BALL, {0.04, 0.14, 0}, {1, 0, 0}, -10, 10, 25, {1, 0.1, 0}},
    {"Arm", IKB_BALL, {0.15, 0, 0}, {1, 0, 0}, -100, 100, 110, {0.8, -0.3, 0.5}},
    {"ForeArm", IKB_HINGE, {0.30, 0, 0}, {0, -1, 0}, 0, 150},
    {"Hand", IKB_BALL, {0.26, 0, 0}, {1, 0, 0}, -100, 100, 80, {1, 0, 0}},
    {"Hand_End", IKB_FIXED, {0.15, 0, 0}},
    {0}};

static const body_part leg[] = {
    {"UpLeg", IKB_BALL, {0.09, -0.05, 0}, {0, -1, 0}, -50, 50, 80, {0.17, -0.75, 0.63}},
    {"Leg", IKB_HINGE, {0, -0.43, 0}, {1, 0, 0}, 0, 150},
    {"Foot", IKB_BALL, {0, -0.42, 0}, {0, -1, 0}, -30, 30, 50, {0, -1, -0.1}},
    {"ToeBase", IKB_HINGE, {0, -0.08, 0.14}, {1, 0, 0}, -70, 30},
    {"Toe_End", IKB_FIXED, {0, 0, 0.07}},
    {0}};

/* `side` is 1, or -1 for the mirror image. */
static void add_part(rig_draft *draft, const body_part *part, const char *prefix, double side) {
    ikb_joint *joint =
        draft_add(draft, part->kind, text_print(draft->memory, "%s%s", prefix, part->name));
    vec3_write(joint->origin.position,
               (vec3){side * part->offset.x, part->offset.y, part->offset.z});
    if (part->kind != IKB_HINGE && part->kind != IKB_BALL) {
        return;
    }
    vec3 axis = {side * part->axis.x, part->axis.y, part->axis.z};
    /* A mirror reverses the sense of a turn, so a hinge's axis is reversed to keep its range. */
    vec3_write(joint->axis, part->kind == IKB_HINGE ? vec3_scale(axis, side) : axis);
    joint->lower = part->lower * DEGREES;
    joint->upper = part->upper * DEGREES;
    if (part->kind == IKB_BALL) {
        vec3 cone = {side * part->cone.x, part->cone.y, part->cone.z};
        joint->swing = part->swing * DEGREES;
        quat_write(joint->centre, quat_between(axis, vec3_unit(cone)));
    }
}

static void add_parts(rig_draft *draft, const body_part *parts, int parent, const char *prefix,
                      double side) {
    int first = draft->count;
    for (; parts->name; parts++) {
        add_part(draft, parts, prefix, side);
    }
    draft->joints[first].parent = parent;
}

ikb_status generate_humanoid(rig_draft *draft, const setting *options, ikb_error *error) {
    double height = HEIGHT;
    const setting *given = setting_get(options, "height");
    TRY(setting_keys(options, WORDS("height"), error));
    TRY(setting_length(&height, given, (length_units){.metres_per_unit = 1}, error));
    if (height <= 0) {
        return SETTING_FAIL(given, error, "must be positive");
    }
    TRY(draft_reserve(draft, COUNT_OF(trunk) + 2 * (COUNT_OF(arm) + COUNT_OF(leg)), error));
    add_parts(draft, trunk, -1, "", 1);
    add_parts(draft, arm, CHEST, "Left", 1);
    add_parts(draft, arm, CHEST, "Right", -1);
    add_parts(draft, leg, HIPS, "Left", 1);
    add_parts(draft, leg, HIPS, "Right", -1);
    for (int i = 0; i < draft->count; i++) {
        double *offset = draft->joints[i].origin.position;
        vec3_write(offset, vec3_scale(vec3_read(offset), height / HEIGHT));
    }
    return IKB_OK;
}
