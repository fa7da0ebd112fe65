/* Animators' controls, from scenario keys to the task. */
#include "tests/loader/fixtures.h"

static bool moves(const scenario *from, const char *name) {
    return ikb_task_joint_moves(
        from->task, ikb_rig_find_joint(ikb_task_rig(from->task), joint_named(from, name)->name));
}

TEST(a_goal_s_keys_reach_the_task) {
    const scenario *read = scenario_of(
        "rig: chain\nblend: 0.25\ngoals:\n"
        "  - {match: aim, forward: -x, up: [0, 0, 2], pole: [1, 2, 30cm], pole_angle: 90deg,\n"
        "     soften: 0.05, position_weight: 3, rotation_weight: 0.5, chain_length: 2}");
    const ikb_goal *goal = ikb_task_goal(read->task, 0);
    assert_int_equal(goal->match, IKB_MATCH_AIM);
    assert_near(goal->forward[0], -1, 0);
    assert_near(goal->up[2], 1, 0);
    assert_near(goal->pole_angle, PI / 2, 1e-15);
    assert_near(goal->soften, 0.05, 0);
    assert_near(goal->position_weight, 3, 0);
    assert_near(goal->rotation_weight, 0.5, 0);
    assert_true(goal->has_pole && moves(read, "bone9") && !moves(read, "bone8"));
    problem_set set = problems_of(read);
    assert_near(set.targets[17].pole[2], 0.3, 1e-15);
    assert_near(set.blends[17], 0.25, 0);
}

TEST(joints_take_new_limits_stiffness_and_preferred_angles) {
    const scenario *read =
        scenario_of("rig: ur5\njoints:\n  shoulder_pan_joint: locked\n"
                    "  elbow_joint: {limits: [0, 90deg], stiffness: 0.5, preferred: 45deg}\n"
                    "  wrist_3_link: {limits: none}");
    const ikb_joint *elbow = joint_named(read, "elbow_joint");
    assert_near(elbow->upper, PI / 2, 1e-15);
    assert_near(elbow->stiffness, 0.5, 0);
    assert_true(elbow->has_preferred);
    assert_near(elbow->preferred[0], PI / 4, 1e-15);
    assert_false(moves(read, "shoulder_pan_joint"));
    assert_true(isinf(joint_named(read, "wrist_3_joint")->lower));
}

TEST(per_axis_controls_split_a_ball_into_hinges) {
    const scenario *read = scenario_of(
        "rig: {chain: {bones: 3}}\ngoals: {chain_length: 2}\njoints:\n"
        "  bone2: {axes: {order: yxz, x: {limits: [0, 2]}, y: {stiffness: 0.3}, z: locked}}");
    const ikb_rig *rig = ikb_task_rig(read->task);
    assert_int_equal(pose_size_of(read), 4 + 2 + 4);
    assert_near(joint_named(read, "bone2_x")->upper, 2, 0);
    assert_near(joint_named(read, "bone2_y")->stiffness, 0.3, 0);
    assert_true(moves(read, "bone2_y") && !moves(read, "bone1"));
    vec3 tip = link_frame(rig, (double[]){0, 0, 0, 1, 0.3, 0.7, 0, 0, 0, 1}, "tip").position;
    assert_near(tip.x, 2 * cos(0.7) * sin(0.3), 1e-15);
    assert_near(tip.y, -2 * sin(0.7), 1e-15);
    assert_near(tip.z, 1 + 2 * cos(0.7) * cos(0.3), 1e-15);
    assert_text_refused("rig: ur5\njoints: {elbow_joint: {axes: {x: locked}}}", "not a ball");
}

TEST(stretch_is_capped_and_stays_within_the_chain) {
    const scenario *read = scenario_of("rig: {chain: {bones: 4}}\nstart: rest\n"
                                       "goals: {match: position, chain_length: 2, stretch: 1.2}");
    const ikb_rig *rig = ikb_task_rig(read->task);
    assert_near(ikb_task_reach(read->task), 2.4, 1e-15);
    assert_true(moves(read, "bone3") && moves(read, "bone4_stretch") && !moves(read, "bone2"));
    assert_int_equal(ikb_rig_find_joint(rig, "bone3_stretch"), -1);
    double pose[18];
    ikb_pose_zero(pose, rig);
    assert_near(link_frame(rig, pose, "tip").position.z, 4, 0);
    pose[12] = pose[17] = 100;
    ikb_pose_clamp(pose, rig);
    assert_near(link_frame(rig, pose, "tip").position.z, 4.4, 1e-15);
}

TEST(a_root_can_be_pinned_or_freed) {
    const char *hand = "rig: humanoid\ngoals: {tip: LeftHand}\n";
    assert_int_equal(joint_named(scenario_of(hand), "Hips")->kind, IKB_FLOATING);
    assert_int_equal(joint_named(scenario_of(printed("%sroot: pinned", hand)), "Hips")->kind,
                     IKB_FIXED);
    assert_int_equal(pose_size_of(scenario_of("rig: ur5\nroot: free")), 7 + 6);
    assert_int_equal(pose_size_of(scenario_of("rig: chain\nroot: free")), 7 + 40);
    const scenario *torso = scenario_of(printed("%sbase: Spine2\nroot: free\nstart: rest", hand));
    assert_int_equal(joint_named(torso, "Spine2")->kind, IKB_FLOATING);
    assert_near(
        link_frame(ikb_task_rig(torso->task), problems_of(torso).starts, "LeftHand").position.y,
        1.47, 1e-12);
}

TEST(a_mimic_joint_keeps_its_leader_when_joints_are_inserted) {
    const scenario *read = scenario_of(
        "root: free\ngoals: {stretch: 1.1}\nrig:\n  joints:\n"
        "    - {name: a, type: hinge}\n    - {name: b, type: hinge, position: [0, 0, 1]}\n"
        "    - {name: c, type: hinge, position: [0, 0, 1], mimic: {joint: b}}");
    assert_string_equal(
        ikb_rig_joint(ikb_task_rig(read->task), joint_named(read, "c")->leader)->name, "b");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_goal_s_keys_reach_the_task),
        cmocka_unit_test(joints_take_new_limits_stiffness_and_preferred_angles),
        cmocka_unit_test(per_axis_controls_split_a_ball_into_hinges),
        cmocka_unit_test(stretch_is_capped_and_stays_within_the_chain),
        cmocka_unit_test(a_root_can_be_pinned_or_freed),
        cmocka_unit_test(a_mimic_joint_keeps_its_leader_when_joints_are_inserted),
    };
    return RUN_TESTS(tests);
}
