/* An answer from which a pose within tolerance is downhill is never stuck. */
#include "tests/judge/workshop.h"

static workshop *five_hinges(double position_tolerance, double rotation_tolerance) {
    const vec3 axes[] = {Z, Y, Y, Y, X};
    workshop *w = begin();
    for (int i = 0; i < 5; i++) {
        limit(add_joint(w, IKB_HINGE, (vec3){0.1, 0, i < 3 ? 0.1 : 0}, axes[i]), -1.7, 1.7);
    }
    add_goal(w, vec3_scale(X, 0.1), IKB_MATCH_POSE);
    w->config.position_tolerance = position_tolerance;
    w->config.rotation_tolerance = rotation_tolerance;
    finish(w);
    return w;
}

TEST(fewer_joints_than_constraints_meet_tolerances_of_any_strictness) {
    const double tolerances[][2] = {{1e-3, 0.17}, {1e-9, 0.17}, {1e-6, 1},   {0.02, 1e-9},
                                    {1e-5, 1e-5}, {1e-3, 1e-3}, {0.05, 1e-4}};
    for (size_t i = 0; i < sizeof tolerances / sizeof tolerances[0]; i++) {
        workshop *w = five_hinges(tolerances[i][0], tolerances[i][1]);
        for (uint64_t seed = 0; seed < 100; seed++) {
            random_stream stream = random_start(i, seed);
            ikb_pose_random(w->pose, w->rig, i, seed);
            target_the_pose(w);
            disturb_target(w, 0.95, &stream);
            for (int k = 0; k < 5; k++) {
                w->pose[k] += random_between(&stream, -0.005, 0.005);
            }
            ikb_pose_clamp(w->pose, w->rig);
            if (!measure(w).solved) {
                assert_outcome(w, "unfinished");
            }
        }
        end(w);
    }
}

/* The sum of squares is least at a third of the way, and the greatest error half way. */
TEST(goals_that_pull_apart_are_stuck_only_if_no_balance_meets_them_all) {
    for (int fits = 0; fits < 2; fits++) {
        workshop *w = begin();
        add_joint(w, IKB_SLIDER, NOWHERE, X);
        for (int g = 0; g < 3; g++) {
            add_goal(w, NOWHERE, IKB_MATCH_POSITION);
        }
        w->config.position_tolerance = fits ? 0.51 : 0.49;
        finish(w);
        w->targets[2].position[0] = 1;
        assert_outcome(w, fits ? "unfinished" : "local-minimum");
        end(w);
    }
}

TEST(an_energy_tolerance_is_heeded_whatever_the_reach) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z);
    add_goal(w, vec3_scale(X, 1000), IKB_MATCH_POSE);
    w->config.energy_tolerance = 0.006;
    finish(w);
    target_the_pose(w);
    quat_write(w->targets->rotation, quat_about(Z, 0.1)); /* an energy of 0.005 at zero */
    w->pose[0] = 0.05;
    assert_outcome(w, "unfinished");
    end(w);
}

static workshop *two_free_balls(double second_length, double tolerance) {
    workshop *w = begin();
    add_joint(w, IKB_BALL, NOWHERE, Z);
    add_joint(w, IKB_BALL, Z, Z);
    add_goal(w, vec3_scale(Z, second_length), IKB_MATCH_POSITION);
    w->config.position_tolerance = tolerance;
    finish(w);
    return w;
}

static void assert_never_stuck(workshop *w) {
    for (uint64_t seed = 0; seed < 40; seed++) {
        ikb_pose_random(w->pose, w->rig, seed, 0);
        target_the_pose(w);
        ikb_pose_zero(w->pose, w->rig);
        assert_int_not_equal(judge_pose(w).outcome, OUTCOME_LOCAL_MINIMUM);
        ikb_pose_random(w->pose, w->rig, seed, 1);
        assert_int_not_equal(judge_pose(w).outcome, OUTCOME_LOCAL_MINIMUM);
    }
    end(w);
}

TEST(free_balls_have_no_local_minimum_however_short_a_bone) {
    for (int digits = 1; digits <= 8; digits++) {
        double length = pow(10, -digits);
        assert_never_stuck(two_free_balls(length, length / 10));
        assert_never_stuck(two_free_balls(length, length / 1000));
    }
}

TEST(errors_that_are_only_rounding_are_no_local_minimum) {
    assert_never_stuck(two_free_balls(1, 1e-17));
    assert_never_stuck(two_free_balls(1, 1e-300));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fewer_joints_than_constraints_meet_tolerances_of_any_strictness),
        cmocka_unit_test(goals_that_pull_apart_are_stuck_only_if_no_balance_meets_them_all),
        cmocka_unit_test(an_energy_tolerance_is_heeded_whatever_the_reach),
        cmocka_unit_test(free_balls_have_no_local_minimum_however_short_a_bone),
        cmocka_unit_test(errors_that_are_only_rounding_are_no_local_minimum),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
