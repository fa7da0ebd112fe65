/* Generated, built-in and written rigs. */
#include "tests/loader/fixtures.h"

static void assert_point(vec3 actual, vec3 expected) {
    assert_near(actual.x, expected.x, 1e-12);
    assert_near(actual.y, expected.y, 1e-12);
    assert_near(actual.z, expected.z, 1e-12);
}

/* The public files round their right angles to eleven places. */
static void assert_same_arm(const char *builtin, const char *file, const char *base,
                            const char *tip) {
    scenario_overrides flags = {
        .rig = path_under("IKBENCH_TEST_RIGS", file), .base = base, .tips = {&tip, 1}};
    const scenario *theirs = load(NULL, &flags);
    const ikb_rig *ours = ikb_task_rig(load(builtin, NULL)->task);
    assert_int_equal(pose_size_of(theirs), ikb_rig_pose_size(ours));
    for (int i = 0; i < ikb_rig_joint_count(ours); i++) {
        const ikb_joint *joint = ikb_rig_joint(ours, i);
        if (joint->kind == IKB_HINGE) {
            assert_near(joint->lower, joint_named(theirs, joint->name)->lower, 1e-10);
            assert_near(joint->upper, joint_named(theirs, joint->name)->upper, 1e-10);
        }
    }
    for (uint64_t i = 0; i < 200; i++) {
        double pose[7];
        ikb_pose_random(pose, ours, 3, i);
        frame difference = frame_mul(frame_inverse(link_frame(ours, pose, tip)),
                                     link_frame(ikb_task_rig(theirs->task), pose, tip));
        assert_near(vec3_length(difference.position), 0, 1e-10);
        assert_near(vec3_length(quat_log(difference.rotation)), 0, 1e-10);
    }
}

TEST(the_ur5_agrees_with_the_public_urdf) {
    assert_same_arm("ur5", "urdf/ur5.urdf", "base_link", "tool0");
}

TEST(the_panda_agrees_with_the_public_urdf) {
    assert_same_arm("panda", "urdf/panda.urdf", "panda_link0", "panda_link8");
}

TEST(chains_have_the_joints_and_limits_asked_for) {
    const scenario *mixed =
        scenario_of("rig: {chain: {bones: 1000, joint: mixed, length: 2cm, limit: 30deg}}");
    assert_near(ikb_task_reach(mixed->task), 20, 1e-10);
    assert_int_equal(pose_size_of(mixed), 500 * 4 + 500);
    assert_near(joint_named(mixed, "bone1")->swing, 30 * DEGREES, 1e-15);
    assert_near(joint_named(mixed, "bone2")->lower, -30 * DEGREES, 1e-15);
    const scenario *hinges = scenario_of("rig: {chain: {lengths: [3, 0, 5], joint: hinge}}");
    assert_point(
        link_frame(ikb_task_rig(hinges->task), (double[]){PI / 2, PI / 2, 0}, "tip").position,
        (vec3){5, -3, 0});
    assert_text_refused("rig: {chain: {bones: 0}}", "bones: must be from 1 to");
    assert_text_refused("rig: {chain: {bones: 3, lengths: [1, 2]}}", "a length for each");
}

TEST(a_goal_without_a_tip_takes_every_end_of_a_tree) {
    const scenario *tree = scenario_of(
        "rig: {tree: {trunk: 2, branches: 3, bones: 2, levels: 2}}\ngoals: {match: position}");
    assert_int_equal(ikb_task_settings(tree->task)->goal_count, 9);
    assert_int_equal(pose_size_of(tree), 4 * (2 + 3 * 2 + 9 * 2));
    assert_near(ikb_task_reach(tree->task), 6, 1e-14);
    assert_text_refused("rig: {tree: {branches: 256, levels: 16}}", "the most is 10000");
}

static vec3 humanoid_point(const char *turned, const double *values, size_t size,
                           const char *link) {
    const ikb_rig *rig = load("humanoid", NULL)->asset->rig;
    double pose[128];
    ikb_pose_zero(pose, rig);
    if (turned) {
        memcpy(pose + ikb_rig_pose_offset(rig, ikb_rig_find_joint(rig, turned)), values, size);
    }
    return is_within_limits(rig, pose) ? link_frame(rig, pose, link).position
                                       : (vec3){NAN, NAN, NAN};
}

TEST(the_humanoid_stands_upright_within_its_limits) {
    assert_point(humanoid_point(NULL, NULL, 0, "HeadTop_End"), (vec3){0, 1.8, 0});
    assert_point(humanoid_point(NULL, NULL, 0, "LeftToeBase"), (vec3){0.09, 0, 0.14});
    assert_point(humanoid_point(NULL, NULL, 0, "RightHand"), (vec3){-0.75, 1.47, 0});
}

TEST(the_humanoid_bends_as_people_do) {
    const double bent = PI / 2;
    const double overstretched = -0.1;
    assert_near(humanoid_point("LeftForeArm", &bent, sizeof bent, "LeftHand").z, 0.26, 1e-12);
    assert_near(humanoid_point("RightForeArm", &bent, sizeof bent, "RightHand").z, 0.26, 1e-12);
    assert_near(humanoid_point("LeftLeg", &bent, sizeof bent, "LeftFoot").z, -0.42, 1e-12);
    assert_near(humanoid_point("RightLeg", &bent, sizeof bent, "RightFoot").z, -0.42, 1e-12);
    assert_true(isnan(humanoid_point("LeftLeg", &overstretched, sizeof bent, "LeftFoot").z));
    double turn[4];
    quat_write(turn, quat_about((vec3){1, 0, 0}, -PI / 2));
    assert_near(humanoid_point("RightUpLeg", turn, sizeof turn, "RightLeg").z, 0.43, 1e-12);
    quat_write(turn, quat_about((vec3){1, 0, 0}, PI / 2));
    assert_true(isnan(humanoid_point("RightUpLeg", turn, sizeof turn, "RightLeg").z));
    quat_write(turn, quat_about((vec3){0, 0, 1}, PI / 2));
    assert_near(humanoid_point("RightArm", turn, sizeof turn, "RightForeArm").y, 1.17, 1e-12);
}

TEST(a_written_rig_takes_every_kind_of_joint) {
    write_text(
        "arm.yaml",
        "unit: mm\njoints:\n"
        "  - {name: cart, type: floating}\n"
        "  - {name: lift, link: mast, type: slider, axis: z, limits: [0, 0.5m]}\n"
        "  - {name: eye, type: ball, swing: 20deg}\n"
        "  - {name: turn, type: hinge, parent: mast, axis: [0, 0, 2], position: [10cm, 0, 0]}\n"
        "  - {name: back, type: hinge, axis: z, position: [100, 0, 0], mimic: {joint: turn, "
        "multiplier: -1}}\n"
        "  - {name: end, type: fixed, position: [50, 0, 0], rotation: [90deg, 0, 90deg]}\n");
    const scenario *read = scenario_of("rig: arm.yaml\ngoals: {tip: end}");
    assert_near(joint_named(read, "lift")->upper, 500, 1e-12);
    frame end =
        link_frame(ikb_task_rig(read->task), (double[]){0, 0, 0, 0, 0, 0, 1, 30, PI / 2}, "end");
    assert_point(end.position, (vec3){150, 100, 30});
    assert_point(quat_rotate(end.rotation, (vec3){0, 1, 0}), (vec3){0, 0, 1});
    assert_point(quat_rotate(end.rotation, (vec3){1, 0, 0}), (vec3){0, 1, 0});
}

TEST(faults_in_a_written_rig_are_named) {
    const char *const cases[][2] = {
        {"{name: b, type: hinge, limits: [1, -1]}", "s.yaml:4: limits: the lower limit 1 is above"},
        {"{name: a, type: hinge}", "two joints are named 'a'"},
        {"{name: b, type: hinge, parent: b}", "s.yaml:4: parent: 'b' must be listed before"},
        {"{name: b, type: hinge, axis: [0, 0, 0]}", "s.yaml:4: axis: a direction cannot be zero"},
        {"{name: b, type: hinge, mimic: {joint: b}}", "cycle of mimic joints"},
        {"{name: b, type: ball, limits: [0, 1]}", "balls take swing, twist and centre"},
        {"{name: b, type: fixed, position: [0, inf, 0]}", "s.yaml:4: position: expected a length"},
        {"{name: b}", "'type' is missing"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_text_refused(
            printed("rig:\n  joints:\n    - {name: a, type: hinge}\n    - %s", cases[i][0]),
            cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_ur5_agrees_with_the_public_urdf),
        cmocka_unit_test(the_panda_agrees_with_the_public_urdf),
        cmocka_unit_test(chains_have_the_joints_and_limits_asked_for),
        cmocka_unit_test(a_goal_without_a_tip_takes_every_end_of_a_tree),
        cmocka_unit_test(the_humanoid_stands_upright_within_its_limits),
        cmocka_unit_test(the_humanoid_bends_as_people_do),
        cmocka_unit_test(a_written_rig_takes_every_kind_of_joint),
        cmocka_unit_test(faults_in_a_written_rig_are_named),
    };
    return RUN_TESTS(tests);
}
