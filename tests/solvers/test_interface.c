/* The public calls beside ikb_solve, each against something independent of it. */
#include <stdio.h>

#include "tests/solvers/fixtures.h"

static const vec3 Z = {0, 0, 1};

static ikb_solver *solver_for(const ikb_task *task, const char *spec) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    ikb_solver *solver;
    assert_ok(ikb_solver_create(&solver, task, &config, &error));
    return solver;
}

static trial arm_trial(size_t count) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_arm(&s, 1);
    sketch_goal(&s, IKB_MATCH_POSE);
    return trial_create(&s, count);
}

TEST(exported_defaults_are_the_documented_ones) {
    ikb_joint joint;
    ikb_init_joint(&joint, sizeof joint);
    assert_true(joint.size == sizeof joint && joint.parent == -1 && joint.multiplier == 1);
    ikb_goal goal;
    ikb_init_goal(&goal, sizeof goal);
    assert_true(goal.size == sizeof goal && goal.forward[2] == 1 && goal.soften == 0);
    ikb_task_config task;
    ikb_init_task_config(&task, sizeof task);
    assert_true(task.size == sizeof task && task.base == -1 && !task.ignore_limits);
    ikb_solver_config solver;
    ikb_init_solver_config(&solver, sizeof solver);
    assert_true(solver.size == sizeof solver && solver.isa == IKB_ISA_BEST);
    assert_string_equal(solver.spec, "auto");
    ikb_batch batch;
    ikb_init_batch(&batch, sizeof batch);
    assert_true(batch.size == sizeof batch && batch.budget == -1 && !batch.fk_poses);
}

TEST(nothing_is_written_past_the_size_of_an_older_struct) {
    const double untouched = 1;
    ikb_batch older = {.blends = &untouched};
    ikb_init_batch(&older, offsetof(ikb_batch, blends));
    assert_int_equal(older.budget, -1);

    trial t = arm_trial(3);
    ikb_batch_slice(&older, &t.batch, t.task, 1, 2);
    assert_int_equal(older.size, offsetof(ikb_batch, blends));
    assert_ptr_equal(older.starts, t.batch.starts + t.pose_size);
    assert_ptr_equal(older.blends, &untouched);

    ikb_batch part = ikb_default_batch();
    ikb_batch_slice(&part, &older, t.task, 1, 1);
    assert_null(part.blends);
    assert_int_equal(part.first_id, 2);
    trial_destroy(&t);
}

TEST(slices_of_a_batch_give_the_answers_of_the_whole) {
    enum { COUNT = 20, FIRST = 7, VALUES = 6 * COUNT };
    trial t = arm_trial(COUNT);
    double blends[COUNT];
    double fk_poses[VALUES];
    for (size_t i = 0; i < COUNT; i++) {
        blends[i] = 1 - (double)i / COUNT;
        ikb_pose_random(fk_poses + 6 * i, ikb_task_rig(t.task), 5, i);
    }
    t.batch.blends = blends;
    t.batch.fk_poses = fk_poses;
    ikb_solver *solver = solver_for(t.task, "lm:iterations=4,restarts=5"); /* so that ids matter */
    assert_ok(ikb_solve_checked(solver, &t.batch, &error));
    double whole[VALUES];
    memcpy(whole, t.batch.answers, sizeof whole);
    memset(t.batch.answers, 0, sizeof whole);
    ikb_batch part = ikb_default_batch();
    ikb_batch_slice(&part, &t.batch, t.task, FIRST, COUNT - FIRST);
    ikb_solve(solver, &part);
    ikb_batch_slice(&part, &t.batch, t.task, 0, FIRST);
    ikb_solve(solver, &part);
    assert_memory_equal(t.batch.answers, whole, sizeof whole);
    ikb_solver_destroy(solver);
    trial_destroy(&t);
}

TEST(a_malformed_batch_is_refused_with_its_fault) {
    trial t = arm_trial(3);
    ikb_solver *solver = solver_for(t.task, "lm");
    ikb_batch bad = t.batch;
    bad.results = NULL;
    assert_refused(ikb_solve_checked(solver, &bad, &error), IKB_BAD_INPUT, "no results");
    bad.count = 0;
    assert_ok(ikb_solve_checked(solver, &bad, &error));
    bad.size = 0;
    assert_refused(ikb_solve_checked(solver, &bad, &error), IKB_BAD_INPUT, "ikb_default_batch");
    bad = t.batch;
    bad.answers = t.starts + t.pose_size;
    assert_refused(ikb_solve_checked(solver, &bad, &error), IKB_BAD_INPUT, "overlap");
    bad.count = SIZE_MAX;
    assert_refused(ikb_solve_checked(solver, &bad, &error), IKB_BAD_INPUT, "no array can hold");
    assert_int_equal(ikb_solve_checked(NULL, &t.batch, NULL), IKB_BAD_INPUT);
    ikb_solver_destroy(solver);
    trial_destroy(&t);
}

TEST(one_query_in_place_reaches_its_target) {
    trial t = arm_trial(1);
    ikb_solver *solver = solver_for(t.task, "auto");
    double *pose = t.batch.answers;
    memcpy(pose, t.starts, t.pose_size * sizeof *pose);
    ikb_result result = {0};
    assert_ok(ikb_solve_one(solver, pose, t.targets, pose, &result, &error));
    assert_true(result.solved && trial_solved(&t, 0));
    ikb_solver_destroy(solver);
    trial_destroy(&t);
}

/* It can face the target or turn its back, and bend its knee either way. */
TEST(a_leg_of_three_hinges_has_four_solutions) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_joint(&s, IKB_HINGE, Z, Z);
    sketch_joint(&s, IKB_HINGE, Z, (vec3){0, 1, 0});
    sketch_joint(&s, IKB_HINGE, Z, (vec3){0, 1, 0});
    sketch_joint(&s, IKB_FIXED, Z, Z);
    sketch_goal(&s, IKB_MATCH_POSITION);
    ikb_task *task = sketch_task(&s);
    const double start[3] = {0};
    const ikb_target target = {.position = {1, 0, 3}}; /* the knee is at a right angle */
    double answers[8][3];
    int count;
    ikb_solver *solver = solver_for(task, "auto");
    assert_ok(ikb_solve_all(solver, start, &target, answers[0], 8, &count, &error));
    assert_int_equal(count, 4);
    for (int i = 0; i < count; i++) {
        ikb_transform frames[4];
        ikb_forward_kinematics(frames, ikb_task_rig(task), answers[i]);
        vec3 miss = vec3_sub(vec3_read(frames[3].position), vec3_read(target.position));
        assert_near(vec3_length(miss), 0, 1e-9);
        assert_near(fabs(answers[i][2]), PI / 2, 1e-9);
    }
    assert_ok(ikb_solve_all(solver, start, &target, answers[0], 3, &count, &error));
    assert_int_equal(count, 3);
    ikb_solver_destroy(solver);
    solver = solver_for(task, "lm");
    assert_refused(ikb_solve_all(solver, start, &target, answers[0], 8, &count, &error),
                   IKB_UNSUPPORTED, "lm cannot list");
    ikb_solver_destroy(solver);
    ikb_task_destroy(task);
}

/* The frame of `tip` after one of a joint's freedoms has moved by `amount`. */
static frame moved_tip(const ikb_rig *rig, const double *pose, int tip, int joint, int freedom,
                       double amount) {
    double moved[SKETCH_VALUES];
    memcpy(moved, pose, (size_t)ikb_rig_pose_size(rig) * sizeof *pose);
    double *values = moved + ikb_rig_pose_offset(rig, joint);
    ikb_joint_kind kind = ikb_rig_joint(rig, joint)->kind;
    int first_turn = kind == IKB_BALL ? 0 : 3;
    if (freedom < first_turn) {
        values[freedom] += amount;
    } else {
        double turn[3] = {0};
        turn[freedom - first_turn] = amount;
        quat_write(values + first_turn,
                   quat_mul(quat_read(values + first_turn), quat_exp(vec3_read(turn))));
    }
    ikb_transform frames[SKETCH_JOINTS];
    ikb_forward_kinematics(frames, rig, moved);
    return frame_read(&frames[tip]);
}

static void assert_jacobian(const ikb_rig *rig, const double *pose, int tip) {
    static const int freedoms[] = {
        [IKB_HINGE] = 1, [IKB_SLIDER] = 1, [IKB_BALL] = 3, [IKB_FLOATING] = 6};
    const double h = 1e-6;
    ikb_transform frames[SKETCH_JOINTS];
    double jacobian[6 * SKETCH_VALUES];
    ikb_forward_kinematics(frames, rig, pose);
    ikb_jacobian(jacobian, rig, frames, tip);
    int width = ikb_rig_freedom_count(rig);
    int column = 0;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        int count = ikb_rig_joint(rig, i)->leader < 0 ? freedoms[ikb_rig_joint(rig, i)->kind] : 0;
        assert_int_equal(ikb_rig_freedom_offset(rig, i), count > 0 ? column : -1);
        for (int k = 0; k < count; k++, column++) {
            frame before = moved_tip(rig, pose, tip, i, k, -h);
            frame after = moved_tip(rig, pose, tip, i, k, h);
            double change[6];
            vec3_write(change, vec3_sub(after.position, before.position));
            vec3_write(change + 3,
                       quat_log(quat_mul(after.rotation, quat_inverse(before.rotation))));
            for (int row = 0; row < 6; row++) {
                assert_near(jacobian[row * width + column], change[row] / (2 * h), 1e-7);
            }
        }
    }
    assert_int_equal(column, width);
}

TEST(the_jacobian_matches_finite_differences_on_every_kind_of_joint) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        sketch s;
        sketch_begin(&s, 0, 0);
        sketch_random(&s, seed, 2, seed % 2);
        ikb_joint *floating = sketch_joint(&s, IKB_FLOATING, Z, Z);
        quat_write(floating->origin.rotation, quat_exp((vec3){0.3, -0.5, 0.7}));
        sketch_joint(&s, IKB_FIXED, Z, Z);
        ikb_rig *rig;
        assert_ok(ikb_rig_create(&rig, s.joints, s.count, &error));
        double pose[SKETCH_VALUES];
        ikb_pose_random(pose, rig, seed, 0);
        for (int tip = 0; tip < s.count; tip++) {
            assert_jacobian(rig, pose, tip);
        }
        ikb_rig_destroy(rig);
    }
}

TEST(a_pose_maps_between_a_rig_and_its_task) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_joint(&s, IKB_BALL, Z, Z);             /* values 0 to 3: the base */
    sketch_joint(&s, IKB_HINGE, Z, Z);            /* 4: beside the chain, but a leader */
    sketch_joint(&s, IKB_SLIDER, Z, Z);           /* 5: beside the chain */
    sketch_joint(&s, IKB_BALL, Z, Z)->parent = 0; /* 6 to 9 */
    sketch_joint(&s, IKB_HINGE, Z, Z)->leader = 1;
    sketch_goal(&s, IKB_MATCH_POSE);
    sketch_joint(&s, IKB_HINGE, Z, Z); /* 10: below the tip */
    s.config.base = 0;
    ikb_task *task = sketch_task(&s);
    double rig_pose[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    double task_pose[5];
    assert_int_equal(ikb_rig_pose_size(ikb_task_rig(task)), 5);
    ikb_task_pose_from_rig(task_pose, task, rig_pose);
    assert_memory_equal(task_pose, ((double[]){4, 6, 7, 8, 9}), sizeof task_pose);
    ikb_task_pose_to_rig(rig_pose, task, (double[]){-4, -6, -7, -8, -9});
    assert_memory_equal(rig_pose, ((double[]){0, 1, 2, 3, -4, 5, -6, -7, -8, -9, 10}),
                        sizeof rig_pose);
    ikb_task_destroy(task);
}

TEST(each_solver_is_listed_once_with_the_options_that_its_spec_takes) {
    static const char *const first[] = {
        "ccd",  "fabrik", "jt",   "dls",         "lm",          "two-bone",
        "limb", "aim",    "pbik", "composed",    "pinv",        "svd-dls",
        "sdls", "halley", "auto", "analytic-3r", "analytic-6r", "analytic-7r"};
    ikb_solver_info info = {.size = sizeof info};
    int count = 0;
    for (; ikb_list_solver(&info, NULL, count); count++) {
        if ((size_t)count < sizeof first / sizeof first[0]) {
            assert_string_equal(info.name, first[count]);
        }
    }
    assert_true((size_t)count >= sizeof first / sizeof first[0]);
    assert_false(ikb_list_solver(&info, NULL, -1));
    assert_null(ikb_list_option(NULL, count, 0));

    trial t = arm_trial(1);
    const ikb_option *option;
    bool has_shared = false;
    for (int i = 0; (option = ikb_list_option(NULL, 4, i)); i++) {
        char spec[80];
        (void)snprintf(spec, sizeof spec, "lm:%s=%.0f", option->name, ceil(option->initial));
        if (option->kind != IKB_OPTION_CHOICE) {
            ikb_solver_destroy(solver_for(t.task, spec));
        }
        has_shared |= strcmp(option->name, "restarts") == 0;
    }
    assert_true(has_shared);
    trial_destroy(&t);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exported_defaults_are_the_documented_ones),
        cmocka_unit_test(nothing_is_written_past_the_size_of_an_older_struct),
        cmocka_unit_test(slices_of_a_batch_give_the_answers_of_the_whole),
        cmocka_unit_test(a_malformed_batch_is_refused_with_its_fault),
        cmocka_unit_test(one_query_in_place_reaches_its_target),
        cmocka_unit_test(a_leg_of_three_hinges_has_four_solutions),
        cmocka_unit_test(the_jacobian_matches_finite_differences_on_every_kind_of_joint),
        cmocka_unit_test(a_pose_maps_between_a_rig_and_its_task),
        cmocka_unit_test(each_solver_is_listed_once_with_the_options_that_its_spec_takes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
