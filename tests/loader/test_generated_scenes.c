/* Scenes that are made around known answers, and a humanoid's capsules. */
#include "tests/loader/fixtures.h"

#include "scenarios/loader/problem_scenes.h"

enum { PROBLEMS = 24 };

static const scenario *generated(const char *rig, const char *keys) {
    return scenario_of(
        printed("%s\ntargets: {count: %d}\ncollisions: {generate: {%s}}\n", rig, PROBLEMS, keys));
}

#define PANDA "rig: panda\ngoals: [{tip: panda_link8, match: pose}]"
#define UR5 "rig: ur5\ngoals: [{tip: tool0, match: pose}]"
#define HUMANOID "rig: humanoid\ngoals: [{tip: [LeftHand, RightHand], match: position}]"

static closest_pair closest_at(const scenario *from, const double *pose,
                               const ikb_shape *obstacles) {
    arena memory = {0};
    pose_checker checker;
    assert_ok(pose_checker_create(&checker, from->task, &memory, &error));
    pose_checker_place(&checker, pose);
    clearance_set_obstacles(checker.probe, obstacles);
    closest_pair found = clearance_closest(checker.probe);
    arena_free(memory);
    return found;
}

static closest_pair closest_in(const scenario *from, const problem_set *set, size_t row) {
    return closest_at(from, set->true_poses + row * (size_t)pose_size_of(from),
                      problem_obstacles(set, from, row));
}

/* The distance from the target to the nearest piece. */
static double room_at_target(const scenario *from, const problem_set *set, size_t row) {
    ikb_shape point = {.frame.rotation[3] = 1, .kind = IKB_SPHERE};
    vec3_write(point.frame.position, vec3_read(set->targets[row].position));
    double least = HUGE_VAL;
    for (size_t i = 0; i < problem_obstacle_count(from); i++) {
        const ikb_shape *piece = &problem_obstacles(set, from, row)[i];
        least = piece->kind == IKB_NO_SHAPE ? least : fmin(least, shape_distance(&point, piece));
    }
    return least;
}

TEST(furniture_stands_near_the_target_and_at_the_gap_from_a_free_answer) {
    const char *const scenes[] = {"table", "shelf", "cage"};
    for (int i = 0; i < 6; i++) {
        const scenario *from = scenario_of(printed(
            "%s\ntargets: {count: %d}\ncollisions: {self: false, generate: {scene: %s, gap: 2cm}}",
            i < 3 ? PANDA : UR5, PROBLEMS, scenes[i % 3]));
        problem_set set = problems_of(from);
        for (size_t row = 0; row < set.count; row++) {
            assert_int_equal(set.labels[row].reach, REACH_REACHABLE);
            assert_near(closest_in(from, &set, row).clearance, 0.02, 3e-5);
            assert_true(room_at_target(from, &set, row) < 0.25);
        }
    }
}

TEST(cages_of_every_gap_have_the_same_targets) {
    problem_set loose = problems_of(generated(PANDA, "scene: cage, gap: 100mm"));
    problem_set tight = problems_of(generated(PANDA, "scene: cage, gap: 1mm"));
    assert_memory_equal(loose.targets, tight.targets, PROBLEMS * sizeof *loose.targets);
    assert_memory_not_equal(loose.obstacles, tight.obstacles, 3 * sizeof *loose.obstacles);
}

TEST(a_scene_depends_on_its_own_problem_alone) {
    const scenario *from = generated(PANDA, "scene: shelf");
    problem_set whole = problems_of(from);
    problem_set one;
    assert_ok(problems_generate(&one, from, 7, 1, &error));
    assert_memory_equal(one.obstacles, problem_obstacles(&whole, from, 7),
                        problem_obstacle_count(from) * sizeof *one.obstacles);
    problem_set_free(&one);
}

TEST(a_table_is_level_whichever_way_is_up) {
    const scenario *from = generated(UR5, "scene: table, up: -y");
    problem_set set = problems_of(from);
    for (size_t row = 0; row < set.count; row++) {
        const ikb_shape *top = problem_obstacles(&set, from, row);
        assert_near(quat_rotate(quat_read(top->frame.rotation), (vec3){0, 0, 1}).y, -1, 1e-12);
        assert_true(top->frame.position[1] > set.targets[row].position[1]);
    }
}

TEST(a_folded_answer_is_free_but_within_the_gap) {
    const scenario *from = generated(HUMANOID, "scene: self, gap: 1cm");
    problem_set set = problems_of(from);
    for (size_t row = 0; row < set.count; row++) {
        assert_near(closest_in(from, &set, row).clearance, 0.005, 0.005);
    }
}

/* The shoulder is 19 cm from the spine, the trunk's radius 11 cm and the upper arm's 4 cm. */
TEST(a_humanoid_has_its_capsules_at_any_height) {
    for (int tall = 0; tall < 2; tall++) {
        const scenario *from = scenario_of(printed(
            "rig: {humanoid: {height: %g}}\nbase: Spine2\ngoals: [{tip: LeftHand}]\nlimits: false\n"
            "collisions: {self: true}",
            tall ? 3.6 : 1.8));
        const ikb_rig *rig = ikb_task_rig(from->task);
        double pose[32];
        ikb_pose_zero(pose, rig);
        double *shoulder = pose + ikb_rig_pose_offset(rig, ikb_rig_find_link(rig, "LeftArm"));
        quat_write(shoulder, quat_about((vec3){0, 0, 1}, -90 * DEGREES));
        assert_near(closest_at(from, pose, NULL).clearance, tall ? 0.08 : 0.04, 1e-9);
        quat_write(shoulder, quat_about((vec3){0, 0, 1}, -110 * DEGREES));
        assert_true(closest_at(from, pose, NULL).clearance < 0);
    }
}

/* In this file's zero pose every bone points the same way, and the legs lie beside the arms. */
TEST(limbs_outside_the_task_are_held_as_the_character_stands) {
    const scenario *from =
        load("limb-pole",
             &(scenario_overrides){.rig = path_under("IKBENCH_TEST_RIGS", "bvh/rokoko_dance.bvh"),
                                   .count = "120",
                                   .self_collision = true});
    problem_set set = problems_of(from);
    for (size_t row = 0; row < 10; row++) {
        assert_true(closest_in(from, &set, row).clearance > 0);
    }
}

TEST(what_cannot_be_generated_is_refused) {
    assert_text_refused(PANDA "\ncollisions: {generate: {scene: shelves}}", "shelf");
    assert_text_refused(PANDA "\ncollisions: {generate: {scene: cage, gap: 0}}", "of the reach");
    assert_text_refused(PANDA "\ncollisions: {self: false, generate: {scene: self}}", "self: true");
    assert_text_refused(PANDA "\ntargets: {from: ball}\ncollisions: {generate: {scene: cage}}",
                        "known answer");
    assert_text_refused(PANDA "\nseries: {name: s, axis: gap}", "has a gap");
    const scenario *flat = scenario_of("rig: panda\ngoals: [{tip: panda_link1}]\n"
                                       "collisions: {generate: {scene: table}}");
    problem_set set;
    assert_refused(problems_generate(&set, flat, 0, 1, &error), IKB_BAD_INPUT, "room for a table");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(furniture_stands_near_the_target_and_at_the_gap_from_a_free_answer),
        cmocka_unit_test(cages_of_every_gap_have_the_same_targets),
        cmocka_unit_test(a_scene_depends_on_its_own_problem_alone),
        cmocka_unit_test(a_table_is_level_whichever_way_is_up),
        cmocka_unit_test(a_folded_answer_is_free_but_within_the_gap),
        cmocka_unit_test(a_humanoid_has_its_capsules_at_any_height),
        cmocka_unit_test(limbs_outside_the_task_are_held_as_the_character_stands),
        cmocka_unit_test(what_cannot_be_generated_is_refused),
    };
    return RUN_TESTS(tests);
}
