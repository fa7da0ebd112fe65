/* Geometry on which other IK software has failed, for every iterative solver, before the judge. */
#include "bench/judge/judge.h"
#include "tests/solvers/fixtures.h"

static const double THREE_BONES[] = {40, 40, 40};

/* One problem on a straight chain, with a tolerance of 1e-3 of the reach. */
static trial chain_trial(const double *lengths, int count, vec3 target) {
    double reach = 0;
    for (int i = 0; i < count; i++) {
        reach += lengths[i];
    }
    sketch s;
    sketch_begin(&s, 1e-3 * reach, 1e-3);
    sketch_balls(&s, lengths, count);
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial one = trial_create(&s, 1);
    one.declined_by = "analytic-7r";
    vec3_write(one.targets->position, target);
    return one;
}

static verdict judged(const trial *problems, size_t index) {
    judge *referee;
    assert_ok(judge_create(&referee, problems->task, &error));
    target_label label = {REACH_REACHABLE, 0};
    verdict given = judge_answer_from(referee, NULL, problems->targets + index, &label,
                                      trial_answer(problems, index));
    judge_destroy(referee);
    return given;
}

static void assert_all_solve(trial one) {
    EACH_ITERATIVE(walk, "") {
        assert_for(walk,
                   !trial_solve(&one, &walk.config) || judged(&one, 0).outcome == OUTCOME_SOLVED);
    }
    trial_destroy(&one);
}

static void assert_all_come_within(trial one, double least_error) {
    double tolerance = ikb_task_settings(one.task)->position_tolerance;
    EACH_ITERATIVE(walk, "") {
        if (trial_solve(&one, &walk.config)) {
            assert_for(walk, fabs(trial_position_error(&one, 0) - least_error) < tolerance);
            assert_for(walk, !one.batch.results->solved);
        }
    }
    trial_destroy(&one);
}

TEST(a_straight_chain_bends_to_a_target_on_its_line) {
    assert_all_solve(chain_trial(THREE_BONES, 3, (vec3){0, 0, 100}));
}

TEST(without_the_nudge_it_stays_straight_on_a_saddle) {
    trial one = chain_trial(THREE_BONES, 3, (vec3){0, 0, 100});
    static const char *const families[][2] = {{"ccd", "nudge=0"},
                                              {"fabrik", "nudge=0,relax=1"},
                                              {"jt", "nudge=0"},
                                              {"dls", "nudge=0"},
                                              {"lm", "nudge=0"}};
    for (size_t f = 0; f < 5; f++) {
        EACH_VARIANT(walk, families[f][0], families[f][1]) {
            assert_true(trial_solve(&one, &walk.config));
            assert_for(walk, judged(&one, 0).outcome == OUTCOME_SADDLE);
            assert_for(walk, fabs(trial_position_error(&one, 0) - 20) < 1e-3);
        }
    }
    trial_destroy(&one);
}

TEST(a_target_straight_behind_is_solved) {
    assert_all_solve(chain_trial(THREE_BONES, 3, (vec3){0, 0, -100}));
}

TEST(the_chain_points_at_a_target_beyond_reach) {
    assert_all_come_within(chain_trial(THREE_BONES, 3, (vec3){0, 150, 0}), 30);
}

TEST(more_iterations_do_not_make_it_shake) {
    trial one = chain_trial(THREE_BONES, 3, (vec3){0, 150, 0});
    EACH_ITERATIVE(walk, "iterations=400") {
        vec3 before = {0, 0, 0};
        for (one.batch.budget = 300; one.batch.budget < 304 && trial_solve(&one, &walk.config);
             one.batch.budget++) {
            ikb_transform frames[4];
            ikb_forward_kinematics(frames, ikb_task_rig(one.task), one.batch.answers);
            vec3 elbow = vec3_read(frames[2].position);
            assert_for(walk,
                       one.batch.budget == 300 || vec3_length(vec3_sub(elbow, before)) < 0.12);
            before = elbow;
        }
    }
    trial_destroy(&one);
}

TEST(a_target_inside_the_inner_radius_gets_the_least_error) {
    assert_all_come_within(chain_trial((double[]){1, 0.5}, 2, (vec3){0.2, 0, 0}), 0.3);
    assert_all_come_within(chain_trial((double[]){1, 0.5}, 2, (vec3){0, 0, 0}), 0.5);
}

TEST(a_target_at_exactly_full_reach_is_solved) {
    assert_all_solve(chain_trial((double[]){1, 1}, 2, (vec3){2, 0, 0}));
    assert_all_solve(chain_trial((double[]){1, 1}, 2, (vec3){nextafter(2, 3), 0, 0}));
}

TEST(zero_length_bones_are_solved_through) {
    trial in_the_middle = chain_trial((double[]){1, 0, 1}, 3, (vec3){0.7, 0.5, 0.9});
    in_the_middle.declined_by = "analytic-7r composed";
    assert_all_solve(in_the_middle);
    assert_all_solve(chain_trial((double[]){1, 1, 0}, 3, (vec3){0.7, 0.5, 0.9}));
}

TEST(a_goal_half_a_turn_away_has_error_pi_and_is_solved) {
    sketch s;
    sketch_begin(&s, 1e-3, 1e-3);
    sketch_balls(&s, (double[]){1, 1, 1}, 3);
    sketch_goal(&s, IKB_MATCH_POSE);
    trial one = trial_create(&s, 1);
    one.declined_by = "analytic-7r";
    *one.targets = (ikb_target){{0, 0, 3}, {0, 0, 1, 0}};
    memcpy(one.batch.answers, one.starts, one.pose_size * sizeof(double));
    assert_near(judged(&one, 0).rotation_error, PI, 1e-12);
    assert_all_solve(one);
}

TEST(failures_on_a_limited_planar_limb_are_classified) {
    sketch s;
    sketch_begin(&s, 0.014, 1e-3);
    ikb_joint *base = sketch_joint(&s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){0, 0, 1});
    base->lower = -PI / 2;
    base->upper = PI / 2;
    ikb_joint *elbow = sketch_joint(&s, IKB_HINGE, (vec3){0, 6, 0}, (vec3){0, 0, 1});
    elbow->lower = 0;
    elbow->upper = 0.75 * PI;
    sketch_joint(&s, IKB_FIXED, (vec3){0, 8, 0}, (vec3){0, 0, 1});
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial problems = trial_create(&s, 24);
    problems.declined_by = "analytic-7r composed";
    memset(problems.starts, 0, 24 * problems.pose_size * sizeof(double));
    EACH_ITERATIVE(walk, "") {
        for (size_t i = 0; (i > 0 || trial_solve(&problems, &walk.config)) && i < 24; i++) {
            outcome given = judged(&problems, i).outcome;
            assert_for(walk, given <= OUTCOME_LOCAL_MINIMUM);
            assert_for(walk, (given == OUTCOME_SOLVED) == trial_solved(&problems, i));
        }
    }
    trial_destroy(&problems);
}

TEST(the_solve_rate_does_not_depend_on_the_rigs_scale) {
    enum { COUNT = 48 };
    static const double scales[] = {1, 1e-4, 1e4};
    EACH_ITERATIVE(walk, "iterations=40") {
        double unscaled = 0;
        for (size_t i = 0; i < 3; i++) {
            sketch s;
            sketch_begin(&s, 1e-2 * scales[i], 1e-2);
            sketch_arm(&s, scales[i]); /* starts stretched out, which is singular */
            sketch_goal(&s, IKB_MATCH_POSE);
            trial problems = trial_create(&s, COUNT);
            problems.declined_by = "analytic-7r composed";
            bool supported = trial_solve(&problems, &walk.config);
            double solved = supported ? (double)trial_solved_count(&problems) : 0;
            unscaled = i == 0 ? solved : unscaled;
            assert_for(walk,
                       fabs(solved - unscaled) <= 2 * sqrt(unscaled * (1 - unscaled / COUNT)) + 1);
            for (size_t p = 0; supported && p < COUNT; p++) {
                assert_for(walk, isfinite(trial_position_error(&problems, p)));
            }
            trial_destroy(&problems);
        }
    }
}

TEST(a_mimic_joint_follows_its_leader_beyond_its_own_limits) {
    sketch s;
    sketch_begin(&s, 1e-4, 1e-4);
    ikb_joint *leader = sketch_joint(&s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){0, 0, 1});
    leader->lower = -1;
    leader->upper = 1;
    ikb_joint *follower = sketch_joint(&s, IKB_HINGE, (vec3){1, 0, 0}, (vec3){0, 0, 1});
    follower->leader = 0;
    follower->multiplier = -2;
    follower->lower = follower->upper = 0;
    sketch_joint(&s, IKB_FIXED, (vec3){2, 0, 0}, (vec3){0, 0, 1});
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial one = trial_create(&s, 1);
    vec3_write(one.targets->position, (vec3){3 * cos(0.6), -sin(0.6), 0});
    one.declined_by = "analytic-7r composed ccd fabrik pbik";
    EACH_ITERATIVE(walk, "") {
        if (trial_solve(&one, &walk.config)) {
            assert_for(walk, fabs(one.batch.answers[0] - 0.6) < 1e-3);
        }
    }
    trial_destroy(&one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_chain_bends_to_a_target_on_its_line),
        cmocka_unit_test(without_the_nudge_it_stays_straight_on_a_saddle),
        cmocka_unit_test(a_target_straight_behind_is_solved),
        cmocka_unit_test(the_chain_points_at_a_target_beyond_reach),
        cmocka_unit_test(more_iterations_do_not_make_it_shake),
        cmocka_unit_test(a_target_inside_the_inner_radius_gets_the_least_error),
        cmocka_unit_test(a_target_at_exactly_full_reach_is_solved),
        cmocka_unit_test(zero_length_bones_are_solved_through),
        cmocka_unit_test(a_goal_half_a_turn_away_has_error_pi_and_is_solved),
        cmocka_unit_test(failures_on_a_limited_planar_limb_are_classified),
        cmocka_unit_test(the_solve_rate_does_not_depend_on_the_rigs_scale),
        cmocka_unit_test(a_mimic_joint_follows_its_leader_beyond_its_own_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
