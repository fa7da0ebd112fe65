/* What rounding must not do to any solver's answer, as the judge sees it. */
#include "bench/judge/judge.h"
#include "solvers/core/error.h"
#include "solvers/core/random.h"
#include "solvers/core/sampling.h"
#include "tests/solvers/fixtures.h"

enum { COUNT = 43 };

static size_t count_solved_and_assert_valid(const trial *many, const variant_walk *walk) {
    judge *referee;
    assert_ok(judge_create(&referee, many->task, &error));
    size_t solved = 0;
    for (size_t i = 0; i < many->batch.count; i++) {
        measurement found =
            judge_measure_from(referee, many->starts + i * many->pose_size,
                               many->targets + i * many->goal_count, trial_answer(many, i));
        assert_for(*walk, found.valid);
        solved += found.solved;
    }
    judge_destroy(referee);
    return solved;
}

#define NO_LIMB_FOR "analytic-3r analytic-6r analytic-7r aim limb"

TEST(held_values_come_back_to_the_last_bit) {
    sketch s;
    sketch_begin(&s, 1e-3, 1e-3);
    ikb_joint *spine = sketch_joint(&s, IKB_BALL, (vec3){0, 0, 0}, (vec3){0, 0, 1});
    spine->lower = 0.1;
    spine->upper = 0.3;
    sketch_joint(&s, IKB_SLIDER, (vec3){0, 0, 0.2}, (vec3){0, 1, 0})->upper = 0.1;
    sketch_balls(&s, (double[]){1, 0.8}, 2);
    sketch_goal(&s, IKB_MATCH_POSITION)->chain_length = 2;
    trial many = trial_create(&s, COUNT);
    many.declined_by = NO_LIMB_FOR " whole-path";
    for (size_t i = 0; i < COUNT; i++) {
        double *start = many.starts + i * many.pose_size;
        quat_write(start, ball_rotation(spine, quat_about((vec3){1, 0, 0}, 0.01 * (double)i), 0.1));
        start[4] = 0.1;
    }
    EACH_VARIANT(walk, NULL, "") {
        for (int in_place = 0; in_place < 2; in_place++) {
            trial run = many;
            memset(many.batch.answers, 0, COUNT * many.pose_size * sizeof(double));
            if (in_place) {
                run.batch.starts = memcpy(many.batch.answers, many.starts,
                                          COUNT * many.pose_size * sizeof(double));
            }
            if (!trial_solve(&run, &walk.config)) {
                continue;
            }
            assert_for(walk, count_solved_and_assert_valid(&many, &walk) > 0);
            for (size_t i = 0; i < COUNT; i++) {
                assert_memory_equal(trial_answer(&many, i), many.starts + i * many.pose_size,
                                    5 * sizeof(double));
            }
        }
    }
    trial_destroy(&many);
}

/* Each target is too near, so the elbow folds right back. */
TEST(a_twist_keeps_its_range_at_a_swing_of_half_a_turn) {
    static const double ranges[][2] = {{-0.8, 0.8}, {-0.42, -0.25}, {0.3, 0.3}, {0.3, 0.3 + 1e-7}};
    for (size_t r = 0; r < COUNT_OF(ranges); r++) {
        sketch s;
        sketch_begin(&s, 1e-4, 1e-4);
        sketch_balls(&s, (double[]){1, 0.5}, 2);
        s.joints[1].lower = ranges[r][0];
        s.joints[1].upper = ranges[r][1];
        sketch_goal(&s, IKB_MATCH_POSITION);
        trial many = trial_create(&s, COUNT);
        many.declined_by = NO_LIMB_FOR " whole-path";
        for (size_t i = 0; i < COUNT; i++) {
            vec3_write(many.targets[i].position,
                       vec3_scale(vec3_read(many.targets[i].position), 0.2));
        }
        EACH_VARIANT(walk, NULL, "") {
            if (trial_solve(&many, &walk.config)) {
                assert_for(walk, count_solved_and_assert_valid(&many, &walk) == 0);
            }
        }
        trial_destroy(&many);
    }
}

TEST(a_clamped_pose_is_valid_however_near_half_a_turn) {
    sketch s;
    sketch_begin(&s, 1e-4, 1e-4);
    sketch_balls(&s, (double[]){1}, 1);
    s.joints[0].lower = -0.42;
    s.joints[0].upper = -0.25;
    quat_write(s.joints[0].centre, quat_exp((vec3){0.3, -1, 2}));
    sketch_goal(&s, IKB_MATCH_POSITION);
    ikb_task *task = sketch_task(&s);
    judge *referee;
    assert_ok(judge_create(&referee, task, &error));
    random_stream stream = random_start(1, 0);
    for (int i = 0; i < 1800; i++) {
        double pose[4];
        quat swing = quat_about((vec3){cos(i), sin(i), 0}, PI - pow(10, -0.01 * i));
        quat_write(pose, ball_rotation(&s.joints[0], swing, random_between(&stream, -PI, PI)));
        ikb_pose_clamp(pose, ikb_task_rig(task));
        assert_true(judge_measure_from(referee, NULL, &(ikb_target){{0}}, pose).valid);
    }
    judge_destroy(referee);
    ikb_task_destroy(task);
}

static trial mounted_arm(double away) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_joint(&s, IKB_FIXED, (vec3){away, -away, 0}, (vec3){1, 0, 0});
    sketch_arm(&s, 1);
    sketch_goal(&s, IKB_MATCH_POSE);
    return trial_create(&s, COUNT);
}

TEST(a_base_far_from_the_origin_costs_nothing) {
    trial near = mounted_arm(0);
    trial far = mounted_arm(1000);
    static const char *const solvers[][2] = {
        {"auto", ""}, {"analytic-6r", ""}, {"lm", "restarts=100"}};
    for (size_t i = 0; i < COUNT_OF(solvers); i++) {
        EACH_VARIANT(walk, solvers[i][0], solvers[i][1]) {
            assert_for(walk, trial_solve(&near, &walk.config) && trial_solve(&far, &walk.config));
            assert_for(walk, count_solved_and_assert_valid(&far, &walk) == COUNT);
        }
    }
    EACH_VARIANT(walk, "auto", "") {
        int counts[2];
        for (int i = 0; i < 2; i++) {
            const trial *each = i == 0 ? &near : &far;
            double poses[8 * 6];
            ikb_solver *solver = trial_solver(each, &walk.config);
            assert_ok(
                ikb_solve_all(solver, each->starts, each->targets, poses, 8, &counts[i], &error));
            ikb_solver_destroy(solver);
        }
        assert_for(walk, counts[0] > 0 && counts[1] == counts[0]);
    }
    trial_destroy(&near);
    trial_destroy(&far);
}

TEST(a_start_on_a_limit_is_not_wrapped_by_a_whole_turn) {
    sketch s;
    sketch_begin(&s, 1e-4, 1e-4);
    sketch_arm(&s, 1);
    s.joints[0].upper = 2 * PI;
    s.joints[0].lower = -2 * PI;
    sketch_goal(&s, IKB_MATCH_POSE);
    trial many = trial_create(&s, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        many.starts[i * many.pose_size] = 2 * PI;
    }
    EACH_VARIANT(walk, "auto", "") {
        assert_for(walk, trial_solve(&many, &walk.config));
        for (size_t i = 0; i < COUNT; i++) {
            assert_for(walk, trial_answer(&many, i)[0] > 0);
        }
    }
    trial_destroy(&many);
}

TEST(only_a_limit_that_dwarfs_its_rig_means_unbounded) {
    static const struct {
        ikb_joint_kind kind;
        double link, lower, upper, sampled_lower, sampled_upper;
    } cases[] = {{IKB_HINGE, 1, -999999, 999999, -PI, PI},
                 {IKB_HINGE, 1, 0, 1e16, 0, 2 * PI},
                 {IKB_HINGE, 1, -100, 100, -100, 100},
                 {IKB_SLIDER, 1, -1000, 1000, 0, 0},
                 {IKB_SLIDER, 1, -1.7e308, 1.7e308, 0, 0},
                 {IKB_SLIDER, 1, -30, 30, -30, 30},
                 {IKB_SLIDER, 1, 5000, 5001, 5000, 5001},
                 {IKB_SLIDER, 800, 0, 20000, 0, 20000}, /* a rail, in millimetres */
                 {IKB_SLIDER, 800, -999999, 999999, 0, 0},
                 {IKB_SLIDER, 0, 0, 2000, 0, 2000},
                 {IKB_SLIDER, 0, -999999, 999999, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        sketch s;
        sketch_begin(&s, 0, 0);
        ikb_joint *joint = sketch_joint(&s, cases[i].kind, (vec3){0, 0, 0}, (vec3){1, 0, 0});
        joint->lower = cases[i].lower;
        joint->upper = cases[i].upper;
        sketch_joint(&s, IKB_FIXED, (vec3){0, 0, cases[i].link}, (vec3){1, 0, 0});
        sketch_goal(&s, IKB_MATCH_POSITION);
        ikb_task *task = sketch_task(&s);
        double lower;
        double upper;
        ikb_rig_sampling_range(&lower, &upper, ikb_task_rig(task), 0);
        assert_true(lower == cases[i].sampled_lower && upper == cases[i].sampled_upper);
        assert_true(ikb_rig_joint(ikb_task_rig(task), 0)->upper == cases[i].upper);
        ikb_task_destroy(task);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(held_values_come_back_to_the_last_bit),
        cmocka_unit_test(a_twist_keeps_its_range_at_a_swing_of_half_a_turn),
        cmocka_unit_test(a_clamped_pose_is_valid_however_near_half_a_turn),
        cmocka_unit_test(a_base_far_from_the_origin_costs_nothing),
        cmocka_unit_test(a_start_on_a_limit_is_not_wrapped_by_a_whole_turn),
        cmocka_unit_test(only_a_limit_that_dwarfs_its_rig_means_unbounded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
