/* A constructed case of each outcome, whose geometry settles the right verdict. */
#include "tests/judge/workshop.h"

static workshop *straight_chain(int bones, double length) {
    workshop *w = begin();
    for (int i = 0; i < bones; i++) {
        add_joint(w, IKB_BALL, vec3_scale(Z, i > 0 ? length : 0), Z);
    }
    add_goal(w, vec3_scale(Z, length), IKB_MATCH_POSITION);
    finish(w);
    return w;
}

/* One hinge about z, with its tip at (1, 0, 0), and a target on the same circle. */
static workshop *pointer(double lower, double upper, double target_angle) {
    workshop *w = begin();
    limit(add_joint(w, IKB_HINGE, NOWHERE, Z), lower, upper);
    add_goal(w, X, IKB_MATCH_POSITION);
    finish(w);
    vec3_write(w->targets->position, (vec3){cos(target_angle), sin(target_angle), 0});
    return w;
}

TEST(the_tolerance_parts_solved_from_unfinished) {
    workshop *w = pointer(-1, 1, 0.5);
    w->pose[0] = 0.5 + 0.99e-5;
    assert_outcome(w, "solved");
    w->pose[0] = 0.5 + 1.01e-5;
    assert_outcome(w, "unfinished");
    assert_near(judge_pose(w).position_error, 1.01e-5, 1e-12);
    end(w);
}

TEST(the_descent_takes_no_step_longer_than_its_limit) {
    workshop *w = pointer(-3, 3, 2);
    verdict judged = judge_pose(w);
    assert_int_equal(judged.outcome, OUTCOME_UNFINISHED);
    assert_in_range(judged.descent_steps, 40, 50); /* 2 rad at 0.05 rad each */
    end(w);
}

TEST(a_straight_chain_short_of_its_target_is_a_saddle_at_any_scale_and_length) {
    const struct {
        int bones;
        double length, target;
    } cases[] = {{3, 40, 100},  {3, 40, -100}, {3, 4e-3, 1e-2},
                 {3, 4e5, 1e6}, {2, 1, 1.999}, {1000, 1, 900}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        workshop *w = straight_chain(cases[i].bones, cases[i].length);
        w->targets->position[2] = cases[i].target;
        assert_outcome(w, "saddle");
        w->targets->position[0] = 0.1 * cases[i].length;
        w->targets->position[2] *= 0.9;
        assert_outcome(w, "unfinished");
        end(w);
    }
}

TEST(straight_elbows_on_their_limits_are_a_saddle_if_they_can_bend) {
    for (int sign = -1; sign <= 1; sign += 2) {
        workshop *w = begin();
        add_joint(w, IKB_HINGE, NOWHERE, Z);
        limit(add_joint(w, IKB_HINGE, X, Z), 0, 2);
        limit(add_joint(w, IKB_HINGE, X, vec3_scale(Z, sign)), 0, 2);
        add_goal(w, X, IKB_MATCH_POSITION);
        finish(w);
        w->targets->position[0] = 2.5;
        assert_outcome(w, "saddle");
        end(w);
    }
}

TEST(negative_curvature_through_a_pressed_limit_is_no_saddle) {
    workshop *w = pointer(-2.9, 0.1, -2.9);
    w->pose[0] = 0.1; /* 3 rad from the target this way, and 3.28 the other */
    assert_outcome(w, "unfinished");
    end(w);
    w = pointer(-3.1, 0.1, -3.1);
    w->pose[0] = 0.1;
    assert_outcome(w, "limit-trapped");
    end(w);
}

TEST(the_short_way_round_through_a_limit_is_trapped_and_names_the_joint) {
    workshop *w = begin();
    add_joint(w, IKB_FIXED, Z, X);
    limit(add_joint(w, IKB_HINGE, NOWHERE, Z), -2.5, 2.5);
    limit(add_joint(w, IKB_SLIDER, NOWHERE, Z), -1, 1);
    add_goal(w, X, IKB_MATCH_POSITION);
    finish(w);
    vec3_write(w->targets->position, (vec3){cos(-2.4), sin(-2.4), 1.5});
    w->pose[0] = 2;
    verdict judged = judge_pose(w);
    assert_int_equal(judged.outcome, OUTCOME_LIMIT_TRAPPED);
    assert_int_equal(judged.trapped_count, 1);
    assert_int_equal(judged.trapped[0], 1);
    end(w);
}

TEST(a_hinge_that_turns_fully_never_traps_but_must_be_returned_in_range) {
    workshop *w = pointer(-PI, PI, -2.9);
    w->pose[0] = 3;
    assert_outcome(w, "unfinished");
    w->pose[0] = -2.9 + 2 * PI;
    assert_outcome(w, "invalid");
    end(w);
}

TEST(a_ball_slides_round_its_cone_and_is_trapped_only_by_a_target_outside) {
    workshop *w = begin();
    add_joint(w, IKB_BALL, NOWHERE, Z)->swing = 2.5;
    add_goal(w, Z, IKB_MATCH_POSITION);
    finish(w);
    quat_write(w->pose, quat_about(X, 2.5));
    vec3_write(w->targets->position, quat_rotate(quat_about(vec3_unit((vec3){-1, 1, 0}), 2.45), Z));
    assert_outcome(w, "unfinished");
    /* Straight across the forbidden cap, the rim is at its furthest from the target. */
    vec3_write(w->targets->position, quat_rotate(quat_about(X, -2.45), Z));
    assert_outcome(w, "saddle");
    vec3_write(w->targets->position, quat_rotate(quat_about(Y, 2.8), Z));
    assert_outcome(w, "limit-trapped");
    end(w);
}

TEST(a_ball_is_trapped_by_its_twist_range) {
    workshop *w = begin();
    limit(add_joint(w, IKB_BALL, NOWHERE, Z), -2.5, 2.5)->swing = 0.2;
    add_goal(w, Z, IKB_MATCH_POSE);
    finish(w);
    quat_write(w->pose, quat_about(Z, -2.4));
    target_the_pose(w);
    quat_write(w->pose, quat_about(Z, 2.4));
    assert_outcome(w, "limit-trapped");
    quat_write(w->pose, quat_about(Z, 0.5));
    assert_outcome(w, "unfinished");
    end(w);
}

/* The tip is at exp(i a) + 0.9 exp(4 i a), which loops: from the far side of the curve, the loops
 * hold minima of the distance that are not zero. No limit is near. */
TEST(a_reachable_target_can_have_a_local_minimum_without_limits) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z);
    ikb_joint *follower = add_joint(w, IKB_HINGE, X, Z);
    follower->leader = 0;
    follower->multiplier = 3;
    add_goal(w, vec3_scale(X, 0.9), IKB_MATCH_POSITION);
    finish(w);
    target_the_pose(w);
    w->pose[0] = PI / 2;
    assert_outcome(w, "local-minimum");
    w->pose[0] = 0.4;
    assert_outcome(w, "unfinished");
    w->pose[0] = PI; /* at (-0.1, 0), where the tip turns most sharply towards the target */
    assert_outcome(w, "local-minimum");
    end(w);
}

TEST(a_descent_that_cannot_arrive_within_its_budget_is_undetermined) {
    workshop *w = begin();
    add_joint(w, IKB_SLIDER, NOWHERE, X);
    add_goal(w, Z, IKB_MATCH_POSITION);
    finish(w);
    vec3_write(w->targets->position, (vec3){1000, 0, 1});
    assert_outcome(w, "undetermined");
    w->targets->position[0] = 10;
    assert_outcome(w, "unfinished");
    end(w);
}

TEST(only_a_label_makes_a_target_unreachable_and_invalid_comes_first) {
    workshop *w = straight_chain(3, 40);
    w->targets->position[1] = 150;
    assert_outcome(w, "local-minimum");
    const target_label label = {REACH_UNREACHABLE, 30};
    verdict judged = judge_answer_from(w->judge, NULL, w->targets, &label, w->pose);
    assert_int_equal(judged.outcome, OUTCOME_UNREACHABLE);
    assert_near(judged.excess_error, hypot(150, 120) - 30, 1e-12);
    w->pose[5] = NAN;
    assert_int_equal(judge_answer_from(w->judge, NULL, w->targets, &label, w->pose).outcome,
                     OUTCOME_INVALID);
    end(w);
}

TEST(one_bit_past_a_limit_or_a_value_that_is_not_finite_is_invalid) {
    workshop *w = pointer(-1, 1, 1);
    w->pose[0] = 1;
    assert_outcome(w, "solved");
    const double values[] = {nextafter(1, 2), INFINITY, NAN};
    for (int i = 0; i < 3; i++) {
        w->pose[0] = values[i];
        assert_outcome(w, "invalid");
        assert_int_equal(isnan(measure(w).position_error) != 0, i > 0);
    }
    end(w);
}

TEST(a_range_without_width_is_met_to_single_precision) {
    workshop *w = pointer(0.1, 0.1, 0.1);
    w->pose[0] = 0.1F;
    assert_outcome(w, "solved");
    w->pose[0] = 0.100002;
    assert_outcome(w, "invalid");
    end(w);
}

TEST(a_held_joint_neither_helps_the_descent_nor_may_move) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z);
    add_joint(w, IKB_HINGE, X, Z);
    add_goal(w, X, IKB_MATCH_POSITION)->chain_length = 1;
    finish(w);
    w->pose[0] = 0.3;
    w->pose[1] = 1;
    target_the_pose(w);
    assert_true(
        judge_measure_from(w->judge, (const double[]){0.3F, 0}, w->targets, w->pose).solved);
    assert_false(
        judge_measure_from(w->judge, (const double[]){0.31, 0}, w->targets, w->pose).valid);
    assert_int_equal(judge_joint_standing(w->judge, 0), JOINT_MOVED);
    w->pose[0] = 0;
    assert_outcome(w, "local-minimum");
    end(w);
}

TEST(an_energy_tolerance_replaces_the_others) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z);
    add_goal(w, X, IKB_MATCH_POSE);
    w->config.energy_tolerance = 1e-6;
    finish(w);
    target_the_pose(w);
    w->pose[0] = 0.999e-3; /* both errors are the angle, so the energy is its square */
    assert_outcome(w, "solved");
    w->pose[0] = 1.001e-3;
    assert_outcome(w, "unfinished");
    end(w);
}

TEST(half_a_turn_is_an_error_of_pi_that_the_descent_leaves) {
    const vec3 axes[] = {X, Y, Z, vec3_unit((vec3){1, -2, 3})};
    for (int i = 0; i < 4; i++) {
        workshop *w = begin();
        add_joint(w, IKB_BALL, NOWHERE, Z);
        add_goal(w, Z, IKB_MATCH_ORIENTATION);
        finish(w);
        quat_write(w->targets->rotation, (quat){axes[i].x, axes[i].y, axes[i].z, 0});
        assert_near(measure(w).rotation_error, PI, 1e-15);
        assert_near(measure(w).position_error, 0, 0);
        assert_outcome(w, "unfinished");
        end(w);
    }
}

TEST(an_aim_errs_by_the_angle_to_its_target) {
    workshop *w = begin();
    add_joint(w, IKB_BALL, NOWHERE, Z);
    vec3_write(add_goal(w, Y, IKB_MATCH_AIM)->forward, X);
    finish(w);
    vec3_write(w->targets->position, (vec3){4, 1, 3});
    assert_near(measure(w).rotation_error, atan2(3, 4), 1e-15);
    assert_near(measure(w).position_error, 0, 0);
    assert_outcome(w, "unfinished");
    vec3_write(w->targets->position, (vec3){-4, 1, 0});
    assert_near(measure(w).rotation_error, PI, 1e-15);
    assert_outcome(w, "unfinished");
    end(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tolerance_parts_solved_from_unfinished),
        cmocka_unit_test(the_descent_takes_no_step_longer_than_its_limit),
        cmocka_unit_test(a_straight_chain_short_of_its_target_is_a_saddle_at_any_scale_and_length),
        cmocka_unit_test(straight_elbows_on_their_limits_are_a_saddle_if_they_can_bend),
        cmocka_unit_test(negative_curvature_through_a_pressed_limit_is_no_saddle),
        cmocka_unit_test(the_short_way_round_through_a_limit_is_trapped_and_names_the_joint),
        cmocka_unit_test(a_hinge_that_turns_fully_never_traps_but_must_be_returned_in_range),
        cmocka_unit_test(a_ball_slides_round_its_cone_and_is_trapped_only_by_a_target_outside),
        cmocka_unit_test(a_ball_is_trapped_by_its_twist_range),
        cmocka_unit_test(a_reachable_target_can_have_a_local_minimum_without_limits),
        cmocka_unit_test(a_descent_that_cannot_arrive_within_its_budget_is_undetermined),
        cmocka_unit_test(only_a_label_makes_a_target_unreachable_and_invalid_comes_first),
        cmocka_unit_test(one_bit_past_a_limit_or_a_value_that_is_not_finite_is_invalid),
        cmocka_unit_test(a_range_without_width_is_met_to_single_precision),
        cmocka_unit_test(a_held_joint_neither_helps_the_descent_nor_may_move),
        cmocka_unit_test(an_energy_tolerance_replaces_the_others),
        cmocka_unit_test(half_a_turn_is_an_error_of_pi_that_the_descent_leaves),
        cmocka_unit_test(an_aim_errs_by_the_angle_to_its_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
