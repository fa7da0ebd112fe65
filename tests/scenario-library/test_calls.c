/* The scenario library's calls, and what they refuse. */
#include <ikbench/collisions.h>
#include <ikbench/scenarios.h>

#include "tests/formats/scratch.h"

static void count_warning(void *context, const char *message) {
    assert_non_null(strstr(message, "non-uniform scale"));
    ++*(int *)context;
}

TEST(rigs_come_from_names_and_files) {
    ikb_rig *rig;
    double metres = 0;
    assert_ok(ikbs_rig_load(&rig, &metres, "panda", NULL, &error));
    assert_true(ikb_rig_pose_size(rig) == 7 && metres == 1);
    ikb_rig_destroy(rig);
    assert_refused(ikbs_rig_load(&rig, NULL, "pnada", NULL, &error), IKB_BAD_INPUT, "panda");
    assert_null(rig);

    int warnings = 0;
    ikbs_load_options options = {sizeof options, count_warning, &warnings};
    scratch_write("squashed.gltf",
                  "{\"asset\": {\"version\": \"2.0\"}, \"nodes\": [{\"scale\": [1, 2, 1], "
                  "\"children\": [1]}, {\"children\": [2]}, {\"translation\": [1, 0, 0]}]}");
    assert_ok(ikbs_rig_load(&rig, NULL, "squashed.gltf", &options, &error));
    assert_int_equal(warnings, 1);
    ikb_rig_destroy(rig);
    options.bvh_positions = "ad";
    assert_refused(ikbs_rig_load(&rig, NULL, "panda", &options, &error), IKB_BAD_INPUT, "add");
}

TEST(a_scenario_says_when_each_frame_has_a_start_of_its_own) {
    for (int is_animated = 0; is_animated < 2; is_animated++) {
        ikbs_suite *suite;
        ikbs_problems *problems;
        assert_ok(ikbs_suite_load(&suite, is_animated ? "foot-lock" : "stairs", NULL, &error));
        const ikbs_scenario *walk = ikbs_suite_scenario(suite, 0);
        assert_ok(ikbs_problems_generate(&problems, walk, 0, (size_t)walk->frames, &error));
        const double *starts = problems->batch->starts;
        int last = ikb_rig_pose_size(ikb_task_rig(walk->task)) - 1; /* of an ankle */
        assert_int_equal(walk->starts_from_animation, is_animated);
        assert_int_equal(starts[last] != starts[last + 30 * (last + 1)], is_animated);
        ikbs_problems_destroy(problems);
        ikbs_suite_destroy(suite);
    }
}

TEST(overrides_alone_make_a_scenario) {
    ikbs_load_options options = ikbs_default_load_options();
    options.rig = "ur5";
    options.tip_count = 1;
    options.tol_pos = "2mm";
    options.count = "7";
    ikbs_suite *suite;
    assert_refused(ikbs_suite_load(&suite, NULL, &options, &error), IKB_BAD_INPUT, "tip 0");
    options.tips = (const char *[]){"tool0"};
    assert_ok(ikbs_suite_load(&suite, NULL, &options, &error));
    const ikbs_scenario *made = ikbs_suite_scenario(suite, 0);
    assert_int_equal(made->count, 7);
    assert_near(ikb_task_settings(made->task)->position_tolerance, 0.002, 1e-18);
    assert_null(ikbs_suite_scenario(suite, 1));
    ikbs_suite_destroy(suite);

    options.size = offsetof(ikbs_load_options, count); /* as from an older header */
    assert_ok(ikbs_suite_load(&suite, NULL, &options, &error));
    assert_int_equal(ikbs_suite_scenario(suite, 0)->count, 1000);
    ikbs_suite_destroy(suite);
    options.size = 0;
    assert_refused(ikbs_suite_load(&suite, NULL, &options, &error), IKB_BAD_INPUT, "ikbs_default");
}

static void count_robots(void *context, const char *suite, const char *name,
                         const char *description) {
    assert_true(*name && description);
    *(int *)context += strcmp(suite, "robots") == 0;
}

TEST(a_builtin_suite_has_the_scenarios_that_are_listed) {
    int listed = 0;
    ikbs_suite *suite;
    assert_ok(ikbs_builtins_visit(count_robots, &listed, &error));
    assert_ok(ikbs_suite_load(&suite, "robots", NULL, &error));
    assert_true(listed > 1);
    assert_int_equal(ikbs_suite_count(suite), listed);
    ikbs_suite_destroy(suite);
}

TEST(problems_do_not_depend_on_their_range) {
    ikbs_suite *suite;
    assert_ok(ikbs_suite_load(&suite, "ur5", NULL, &error));
    const ikbs_scenario *ur5 = ikbs_suite_scenario(suite, 0);
    ikbs_problems *whole;
    ikbs_problems *head;
    ikbs_problems *tail;
    assert_refused(ikbs_problems_generate(&whole, ur5, ur5->count, 1, &error), IKB_BAD_INPUT,
                   "few");
    assert_ok(ikbs_problems_generate(&whole, ur5, 0, 5, &error));
    assert_ok(ikbs_problems_generate(&head, ur5, 0, 2, &error));
    assert_ok(ikbs_problems_generate(&tail, ur5, 2, 3, &error));
    assert_int_equal(whole->hash, head->hash + tail->hash);
    assert_int_equal(tail->batch->first_id, 2);
    assert_memory_equal(tail->batch->targets, whole->batch->targets + 2, 3 * sizeof(ikb_target));
    ikbs_problems_destroy(whole);
    ikbs_problems_destroy(head);
    ikbs_problems_destroy(tail);
    ikbs_suite_destroy(suite);
}

/* Sets `target` to where `pose` puts the tool. */
static ikb_task *ur5_task(ikb_target *target, const double *pose, int chain_length) {
    ikb_rig *rig;
    assert_ok(ikbs_rig_load(&rig, NULL, "ur5", NULL, &error));
    ikb_goal goal = ikb_default_goal();
    goal.tip = ikb_rig_find_link(rig, "tool0");
    goal.match = IKB_MATCH_POSE;
    goal.chain_length = chain_length;
    ikb_task_config config = ikb_default_task_config();
    config.goals = &goal;
    config.goal_count = 1;
    ikb_task *task;
    assert_ok(ikb_task_create(&task, rig, &config, &error));
    ikb_transform frames[32];
    ikb_forward_kinematics(frames, rig, pose);
    memcpy(target->position, frames[goal.tip].position, sizeof target->position);
    memcpy(target->rotation, frames[goal.tip].rotation, sizeof target->rotation);
    ikb_rig_destroy(rig);
    return task;
}

static int32_t outcome_of(const ikb_task *task, const ikb_batch *batch) {
    int32_t outcome = -1;
    ikbs_verdicts verdicts = {sizeof verdicts, &outcome};
    assert_ok(ikbs_judge_batch(&verdicts, task, batch, &error));
    return outcome;
}

TEST(own_targets_are_normalised_labelled_and_checked) {
    double pose[] = {0.1, -1, 1, 0.4, 0.5, 0.6};
    ikb_target target = {0};
    ikb_task *task = ur5_task(&target, pose, 0);
    ikb_batch batch = {.size = sizeof batch, .count = 1, .targets = &target, .answers = pose};
    for (int i = 0; i < 4; i++) {
        target.rotation[i] *= -30;
    }
    assert_int_equal(outcome_of(task, &batch), IKBS_SOLVED);
    pose[5] += 0.01;
    assert_int_equal(outcome_of(task, &batch), IKBS_UNFINISHED);
    target.position[0] = 5;
    assert_string_equal(ikbs_outcome_name(outcome_of(task, &batch)), "unreachable");

    ikbs_verdicts verdicts = ikbs_default_verdicts();
    memset(target.rotation, 0, sizeof target.rotation);
    assert_refused(ikbs_judge_batch(&verdicts, task, &batch, &error), IKB_BAD_INPUT,
                   "row 0, goal 0: the rotation");
    target.position[1] = NAN;
    assert_refused(ikbs_judge_batch(&verdicts, task, &batch, &error), IKB_BAD_INPUT, "position");
    ikb_task_destroy(task);
}

TEST(a_batch_is_judged_among_its_own_obstacles) {
    ikbs_suite *suite;
    ikbs_problems *problems;
    assert_ok(ikbs_suite_load(&suite, "cage-10mm", NULL, &error));
    const ikbs_scenario *cage = ikbs_suite_scenario(suite, 0);
    assert_ok(ikbs_problems_generate(&problems, cage, 3, 1, &error));
    ikb_batch batch = *problems->batch;
    batch.answers = (double *)problems->true_poses;
    double clearance = NAN;
    ikbs_verdicts verdicts = {sizeof verdicts, .clearances = &clearance};
    assert_ok(ikbs_judge_batch(&verdicts, cage->task, &batch, &error));
    assert_near(clearance, 0.01, 2e-5);

    ikb_shape obstacles[16] = {[2] = {.frame.rotation[3] = 1, .radius = 5, .kind = IKB_SPHERE}};
    batch.obstacles = obstacles;
    assert_int_equal(outcome_of(cage->task, &batch), IKBS_COLLIDING);
    obstacles[2].radius = NAN;
    assert_refused(ikbs_judge_batch(&verdicts, cage->task, &batch, &error), IKB_BAD_INPUT,
                   "row 0, obstacle 2");
    batch.obstacles = NULL;
    assert_refused(ikbs_judge_batch(&verdicts, cage->task, &batch, &error), IKB_BAD_INPUT,
                   "needs obstacles");
    ikbs_problems_destroy(problems);
    ikbs_suite_destroy(suite);
}

TEST(a_shots_files_are_options) {
    ikbs_suite *suite;
    ikbs_load_options options = ikbs_default_load_options();
    options.terrain_size = "1,1,1";
    assert_refused(ikbs_suite_load(&suite, "stairs", &options, &error), IKB_BAD_INPUT,
                   "--terrain-size");
    options.terrain = "absent.r16";
    assert_refused(ikbs_suite_load(&suite, "stairs", &options, &error), IKB_BAD_INPUT,
                   "absent.r16");
    options.retarget = "absent.bvh";
    assert_refused(ikbs_suite_load(&suite, "stairs", &options, &error), IKB_BAD_INPUT,
                   "absent.bvh");
}

TEST(held_joints_need_starts_and_must_keep_them) {
    double pose[] = {0.1, -1, 1, 0.4, 0.5, 0.6};
    ikb_target target = {0};
    ikb_task *task = ur5_task(&target, pose, 5);
    ikb_batch batch = {.size = sizeof batch, .count = 1, .targets = &target, .answers = pose};
    ikbs_verdicts verdicts = ikbs_default_verdicts();
    assert_refused(ikbs_judge_batch(&verdicts, task, &batch, &error), IKB_BAD_INPUT, "starts");
    double start[6] = {0.1};
    batch.starts = start;
    assert_int_equal(outcome_of(task, &batch), IKBS_SOLVED);
    start[0] = 0;
    assert_int_equal(outcome_of(task, &batch), IKBS_INVALID);
    ikb_task_destroy(task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rigs_come_from_names_and_files),
        cmocka_unit_test(a_scenario_says_when_each_frame_has_a_start_of_its_own),
        cmocka_unit_test(overrides_alone_make_a_scenario),
        cmocka_unit_test(a_builtin_suite_has_the_scenarios_that_are_listed),
        cmocka_unit_test(problems_do_not_depend_on_their_range),
        cmocka_unit_test(own_targets_are_normalised_labelled_and_checked),
        cmocka_unit_test(a_batch_is_judged_among_its_own_obstacles),
        cmocka_unit_test(a_shots_files_are_options),
        cmocka_unit_test(held_joints_need_starts_and_must_keep_them),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
