/* Numbers that overflow, underflow or swallow others, and rigs of great size. */
#include "tests/judge/workshop.h"

static const double SIZES[] = {5e-324, 1e-310, 1e-200, 1e-160, 1, 1e154, 1e200, 1.7e308};
enum { SIZE_COUNT = sizeof SIZES / sizeof SIZES[0] };

static workshop *one_joint(ikb_joint_kind kind, vec3 tip, ikb_match match) {
    workshop *w = begin();
    add_joint(w, kind, NOWHERE, Z);
    add_goal(w, tip, match);
    finish(w);
    return w;
}

TEST(a_quaternion_of_any_length_is_its_rotation) {
    workshop *w = one_joint(IKB_BALL, Z, IKB_MATCH_POSE);
    for (int i = 0; i < SIZE_COUNT; i++) {
        const quat quarter_turn = {SIZES[i], 0, 0, SIZES[i]};
        quat_write(w->pose, quarter_turn);
        quat_write(w->targets->rotation, QUAT_IDENTITY);
        assert_near(measure(w).rotation_error, PI / 2, 1e-15);
        quat_write(w->pose, QUAT_IDENTITY);
        quat_write(w->targets->rotation, quarter_turn);
        assert_near(measure(w).rotation_error, PI / 2, 1e-15);
    }
    quat_write(w->targets->rotation, QUAT_IDENTITY);
    quat_write(w->pose, (quat){1e200, 0, 0, 1});
    assert_near(measure(w).rotation_error, PI, 1e-15);
    quat_write(w->pose, (quat){0, 0, 0, 0});
    assert_outcome(w, "invalid");
    end(w);
}

TEST(an_aim_errs_by_its_angle_at_any_distance) {
    workshop *w = one_joint(IKB_BALL, NOWHERE, IKB_MATCH_AIM);
    for (int i = 0; i < SIZE_COUNT; i++) {
        vec3_write(w->targets->position, (vec3){SIZES[i], 0, SIZES[i]});
        assert_near(measure(w).rotation_error, PI / 4, 1e-15);
    }
    end(w);
}

TEST(a_distance_of_any_size_is_measured) {
    workshop *w = begin();
    add_joint(w, IKB_BALL, NOWHERE, Z);
    add_goal(w, NOWHERE, IKB_MATCH_POSITION);
    w->config.position_tolerance = SIZES[0];
    finish(w);
    for (int i = 1; i < SIZE_COUNT; i++) {
        w->targets->position[1] = SIZES[i];
        assert_true(measure(w).valid && !measure(w).solved);
        assert_near(judge_pose(w).position_error / SIZES[i], 1, 1e-15);
    }
    w->targets->position[1] = NAN;
    assert_false(measure(w).solved);
    end(w);
}

TEST(travels_that_swallow_a_link_are_invalid) {
    workshop *w = begin();
    add_joint(w, IKB_SLIDER, NOWHERE, X);
    add_joint(w, IKB_SLIDER, X, X);
    add_goal(w, NOWHERE, IKB_MATCH_POSITION);
    finish(w);
    w->pose[0] = 1e17;
    w->pose[1] = -1e17; /* the tip is at 1, and rounding puts it on its target at 0 */
    assert_outcome(w, "invalid");
    w->pose[0] = 1e6;
    w->pose[1] = -1e6 - 1;
    assert_outcome(w, "solved");
    end(w);
}

TEST(an_angle_that_swallows_a_mimic_joints_offset_is_invalid) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z);
    ikb_joint *follower = add_joint(w, IKB_HINGE, NOWHERE, Z);
    follower->leader = 0;
    follower->multiplier = -1;
    follower->offset = 1;
    add_goal(w, X, IKB_MATCH_ORIENTATION);
    finish(w);
    w->pose[0] = 1e17;
    assert_outcome(w, "invalid");
    end(w);
}

TEST(a_hinge_of_countless_turns_still_descends_and_has_still_moved) {
    workshop *w = begin();
    add_joint(w, IKB_HINGE, NOWHERE, Z)->stiffness = 1;
    add_joint(w, IKB_HINGE, NOWHERE, Z);
    add_goal(w, X, IKB_MATCH_POSITION);
    finish(w);
    target_the_pose(w);
    w->pose[1] = 1e18;
    assert_outcome(w, "unfinished");
    w->pose[0] = 0x1p55 * PI; /* no whole number of turns, since PI is rounded */
    assert_false(judge_measure_from(w->judge, (const double[]){0, 0}, w->targets, w->pose).valid);
    end(w);
}

TEST(the_size_of_the_weights_changes_no_verdict) {
    for (int i = 0; i < SIZE_COUNT; i++) {
        workshop *w = begin();
        add_joint(w, IKB_BALL, NOWHERE, Z);
        ikb_goal *goal = add_goal(w, Z, IKB_MATCH_POSE);
        goal->position_weight = goal->rotation_weight = SIZES[i];
        finish(w);
        target_the_pose(w);
        quat_write(w->pose, quat_about(X, 2));
        assert_outcome(w, "unfinished");
        end(w);
    }
}

TEST(hundreds_of_mimic_joints_descend_in_few_steps) {
    workshop *w = begin();
    for (int i = 0; i < 1000; i++) {
        ikb_joint *joint = add_joint(w, IKB_HINGE, vec3_scale(Z, 0.01), i % 4 < 2 ? X : Y);
        joint->leader = i % 2 == 1 ? i - 1 : -1;
    }
    add_goal(w, Z, IKB_MATCH_POSE);
    finish(w);
    for (int i = 0; i < 500; i++) {
        w->pose[i] = 0.02 * sin(0.03 * i);
    }
    target_the_pose(w);
    ikb_pose_zero(w->pose, w->rig);
    verdict judged = judge_pose(w);
    assert_int_equal(judged.outcome, OUTCOME_UNFINISHED);
    assert_in_range(judged.descent_steps, 1, 100);
    end(w);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quaternion_of_any_length_is_its_rotation),
        cmocka_unit_test(an_aim_errs_by_its_angle_at_any_distance),
        cmocka_unit_test(a_distance_of_any_size_is_measured),
        cmocka_unit_test(travels_that_swallow_a_link_are_invalid),
        cmocka_unit_test(an_angle_that_swallows_a_mimic_joints_offset_is_invalid),
        cmocka_unit_test(a_hinge_of_countless_turns_still_descends_and_has_still_moved),
        cmocka_unit_test(the_size_of_the_weights_changes_no_verdict),
        cmocka_unit_test(hundreds_of_mimic_joints_descend_in_few_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
