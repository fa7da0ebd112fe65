/* The built-in humanoid, under other tools' names, axes and units. */
#include <stdio.h>

#include "scenarios/characters/humanoid.h"
#include "scenarios/loader/scenario.h"
#include "solvers/core/error.h"
#include "tests/testing.h"

enum { NAMED_PARTS = 7, MOST_JOINTS = 40, NAME_SIZE = 64 };

static const char *const own_parts[NAMED_PARTS] = {"Shoulder", "Arm", "ForeArm", "Hand",
                                                   "UpLeg",    "Leg", "Foot"};
static const body_role part_roles[NAMED_PARTS] = {
    ROLE_CLAVICLE, ROLE_UPPER_ARM, ROLE_FOREARM, ROLE_HAND, ROLE_THIGH, ROLE_SHIN, ROLE_FOOT};

/* In each part, the side goes in place of the star. */
typedef struct naming {
    const char *sides[2], *head, *parts[NAMED_PARTS];
} naming;

static const naming namings[] = {
    {{"mixamorig:Left", "mixamorig:Right"},
     "mixamorig:Head",
     {"*Shoulder", "*Arm", "*ForeArm", "*Hand", "*UpLeg", "*Leg", "*Foot"}},
    {{"Left", "Right"},
     "Head",
     {"*Collar", "*Shoulder", "*Elbow", "*Wrist", "*Hip", "*Knee", "*Ankle"}},
    {{"l", "r"}, "head", {"*Collar", "*Shldr", "*ForeArm", "*Hand", "*Thigh", "*Shin", "*Foot"}},
    {{"l", "r"},
     "head",
     {"*clavicle", "*humerus", "*radius", "*wrist", "*femur", "*tibia", "*foot"}},
    {{"l", "r"},
     "head",
     {"clavicle_*", "upperarm_*", "lowerarm_*", "hand_*", "thigh_*", "calf_*", "foot_*"}},
    {{"L", "R"},
     "DEF-spine.006",
     {"DEF-shoulder.*", "DEF-upper_arm.*", "DEF-forearm.*", "DEF-hand.*", "DEF-thigh.*",
      "DEF-shin.*", "DEF-foot.*"}},
    {{"J_Bip_L_", "J_Bip_R_"},
     "J_Bip_C_Head",
     {"*Shoulder", "*UpperArm", "*LowerArm", "*Hand", "*UpperLeg", "*LowerLeg", "*Foot"}},
    {{"left", "right"},
     "head",
     {"*Shoulder", "*UpperArm", "*LowerArm", "*Hand", "*UpperLeg", "*LowerLeg", "*Foot"}},
    {{"Bip01 L ", "Bip01 R "},
     "Bip01 Head",
     {"*Clavicle", "*UpperArm", "*Forearm", "*Hand", "*Thigh", "*Calf", "*Foot"}},
    {{"Left ", "Right "},
     "Head",
     {"*shoulder", "*arm", "*elbow", "*wrist", "*leg", "*knee", "*ankle"}},
    /* Here an "Arm" is the forearm, and a "Leg" the thigh. */
    {{"L_", "R_"}, "Head", {"*Collar", "*Shoulder", "*Arm", "*Hand", "*Leg", "*Shank", "*Foot"}},
    {{"L", "R"},
     "neck_joint_2",
     {"collar_*", "arm_joint_*_1", "arm_joint_*_2", "arm_joint_*_3", "leg_joint_*_1",
      "leg_joint_*_2", "leg_joint_*_3"}}};

typedef struct skeleton {
    asset *original;
    ikb_joint joints[MOST_JOINTS];
    char names[MOST_JOINTS][NAME_SIZE];
    int count;
    int roles[ROLE_COUNT];
    asset *edited;
    humanoid *body;
} skeleton;

static int own_joint(const skeleton *self, int side, int part) {
    char name[NAME_SIZE];
    snprintf(name, sizeof name, "%s%s", side == SIDE_LEFT ? "Left" : "Right", own_parts[part]);
    return ikb_rig_find_link(self->original->rig, name);
}

static int own_link(const skeleton *self, const char *name) {
    return ikb_rig_find_link(self->original->rig, name);
}

/* Bones that the naming does not cover get names that say nothing. */
static void skeleton_start(skeleton *self, const naming *style) {
    *self = (skeleton){0};
    memset(self->roles, -1, sizeof self->roles);
    assert_ok(rig_load(&self->original, "humanoid", NULL, &error));
    self->count = ikb_rig_joint_count(self->original->rig);
    for (int i = 0; i < self->count; i++) {
        self->joints[i] = *ikb_rig_joint(self->original->rig, i);
        self->joints[i].name = self->joints[i].link = self->names[i];
        snprintf(self->names[i], NAME_SIZE, "node%d", i);
    }
    for (int i = 0; style && i < 2 * NAMED_PARTS; i++) {
        const char *pattern = style->parts[i / 2];
        int before = (int)strcspn(pattern, "*");
        snprintf(self->names[own_joint(self, i % 2, i / 2)], NAME_SIZE, "%.*s%s%s", before, pattern,
                 style->sides[i % 2], pattern + before + 1);
        snprintf(self->names[own_link(self, "Head")], NAME_SIZE, "%s", style->head);
    }
}

static ikb_status skeleton_recognise(skeleton *self, ikb_error *error) {
    ikb_rig *rig;
    TRY(ikb_rig_create(&rig, self->joints, self->count, error));
    TRY(asset_from_rig(&self->edited, rig, "yaml", 0, error));
    return humanoid_create(&self->body, self->edited, self->roles, error);
}

static void skeleton_free(skeleton *self) {
    humanoid_destroy(self->body);
    asset_destroy(self->edited);
    asset_destroy(self->original);
}

static void assert_every_role_found(const skeleton *self) {
    for (int i = 0; i < 2 * NAMED_PARTS; i++) {
        assert_int_equal(self->body->roles[part_roles[i / 2] + i % 2],
                         own_joint(self, i % 2, i / 2));
    }
    const char *const trunk[] = {"Hips", "Spine", "Spine2", "Neck", "Head"};
    for (int role = ROLE_HIPS; role <= ROLE_HEAD; role++) {
        assert_int_equal(self->body->roles[role], own_link(self, trunk[role]));
    }
    assert_int_equal(self->body->roles[ROLE_TOE], own_link(self, "LeftToeBase"));
}

TEST(the_usual_names_are_recognised) {
    for (size_t i = 0; i < COUNT_OF(namings); i++) {
        skeleton self;
        skeleton_start(&self, &namings[i]);
        assert_ok(skeleton_recognise(&self, &error));
        assert_every_role_found(&self);
        skeleton_free(&self);
    }
}

TEST(a_loose_bone_named_like_a_hand_is_passed_over) {
    skeleton self;
    skeleton_start(&self, &namings[0]);
    snprintf(self.names[own_link(&self, "HeadTop_End")], NAME_SIZE, "ik_hand_l");
    assert_ok(skeleton_recognise(&self, &error));
    assert_every_role_found(&self);
    skeleton_free(&self);
}

TEST(naming_the_five_ends_is_enough_for_any_skeleton) {
    skeleton self;
    skeleton_start(&self, NULL);
    self.roles[ROLE_HEAD] = own_link(&self, "Head");
    self.roles[ROLE_HAND] = own_link(&self, "LeftHand");
    self.roles[ROLE_HAND + 1] = own_link(&self, "RightHand");
    self.roles[ROLE_FOOT] = own_link(&self, "LeftFoot");
    self.roles[ROLE_FOOT + 1] = own_link(&self, "RightFoot");
    assert_ok(skeleton_recognise(&self, &error));
    assert_every_role_found(&self);
    skeleton_free(&self);
}

TEST(the_shape_makes_up_for_names_that_say_nothing) {
    skeleton self;
    skeleton_start(&self, NULL);
    assert_ok(skeleton_recognise(&self, &error));
    assert_every_role_found(&self);
    skeleton_free(&self);

    skeleton_start(&self, &namings[0]);
    snprintf(self.names[own_link(&self, "RightFoot")], NAME_SIZE, "hoof");
    assert_ok(skeleton_recognise(&self, &error));
    assert_every_role_found(&self);
    assert_int_equal(self.body->routes[ROLE_FOOT + SIDE_LEFT], ROUTE_NAME);
    assert_int_equal(self.body->routes[ROLE_FOOT + SIDE_RIGHT], ROUTE_SHAPE);
    skeleton_free(&self);
}

TEST(a_toe_named_as_a_foot_does_not_mislead) {
    skeleton self;
    skeleton_start(&self, &namings[0]);
    snprintf(self.names[own_link(&self, "LeftFoot")], NAME_SIZE, "LeftTarsus");
    snprintf(self.names[own_link(&self, "LeftToeBase")], NAME_SIZE, "LeftFoot");
    assert_ok(skeleton_recognise(&self, &error));
    assert_every_role_found(&self);
    skeleton_free(&self);
}

TEST(what_is_misplaced_is_named) {
    skeleton self;
    skeleton_start(&self, &namings[0]);
    self.roles[ROLE_HEAD] = own_link(&self, "Spine");
    assert_refused(skeleton_recognise(&self, &error), IKB_BAD_INPUT, "not below the chest");
    skeleton_free(&self);
}

static void assert_stage(const skeleton *self, vec3 up, vec3 forward, double units_per_metre) {
    quat axes = self->body->stage.world.rotation;
    assert_near(vec3_distance(quat_rotate(axes, STAGE_UP), up), 0, 1e-12);
    assert_near(vec3_distance(quat_rotate(axes, STAGE_FORWARD), forward), 0, 1e-12);
    assert_near(self->body->stage.units_per_metre, units_per_metre, 1e-12 * units_per_metre);
}

TEST(up_facing_and_height_come_from_the_skeleton) {
    skeleton self;
    skeleton_start(&self, &namings[0]);
    assert_ok(skeleton_recognise(&self, &error));
    assert_stage(&self, STAGE_UP, STAGE_FORWARD, 1);
    skeleton_free(&self);

    skeleton_start(&self, &namings[0]); /* 90 cm tall, with Z up, facing -Y */
    for (int i = 0; i < self.count; i++) {
        double *offset = self.joints[i].origin.position;
        vec3_write(offset, vec3_scale(vec3_read(offset), 50));
    }
    frame tipped = {{0, 0, 0}, quat_about(STAGE_ACROSS, PI / 2)};
    frame_write(&self.joints[0].origin, frame_mul(tipped, frame_read(&self.joints[0].origin)));
    assert_ok(skeleton_recognise(&self, &error));
    assert_stage(&self, (vec3){0, 0, 1}, (vec3){0, -1, 0}, 50);
    skeleton_free(&self);
}

TEST(a_mirrored_skeleton_still_faces_its_toes) {
    skeleton self;
    skeleton_start(&self, &namings[0]);
    for (int i = 0; i < self.count; i++) {
        self.joints[i].origin.position[0] *= -1;
    }
    assert_ok(skeleton_recognise(&self, &error));
    assert_stage(&self, STAGE_UP, STAGE_FORWARD, 1);
    assert_true(self.body->limbs[LIMB_ARM].outward < 0);
    skeleton_free(&self);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_usual_names_are_recognised),
        cmocka_unit_test(a_loose_bone_named_like_a_hand_is_passed_over),
        cmocka_unit_test(naming_the_five_ends_is_enough_for_any_skeleton),
        cmocka_unit_test(the_shape_makes_up_for_names_that_say_nothing),
        cmocka_unit_test(a_toe_named_as_a_foot_does_not_mislead),
        cmocka_unit_test(what_is_misplaced_is_named),
        cmocka_unit_test(up_facing_and_height_come_from_the_skeleton),
        cmocka_unit_test(a_mirrored_skeleton_still_faces_its_toes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
