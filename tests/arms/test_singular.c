/* The closed forms at singular poses, on limits and at the edge of reach. */
#include "solvers/core/error.h"
#include "tests/arms/arms.h"

enum { COUNT = 64 };

/* Targets from random poses, in which each joint in the bit set `held` has the value `value`. */
static trial held_trial(sketch *s, unsigned held, double value) {
    trial many = trial_create(s, COUNT);
    trial_start_at_random(&many);
    for (size_t i = 0; i < COUNT; i++) {
        double pose[6];
        ikb_pose_random(pose, ikb_task_rig(many.task), 3, i);
        for (size_t k = 0; k < many.pose_size; k++) {
            pose[k] = held >> k & 1 ? value : pose[k];
        }
        trial_aim_at(&many, i, pose);
    }
    return many;
}

static void assert_all_solved(trial many, const char *solver) {
    EACH_VARIANT(walk, solver, "") {
        assert_for(walk, count_solved(&many, &walk) == many.batch.count);
    }
    trial_destroy(&many);
}

static sketch *arm_of_kind(sketch *s, bool parallel) {
    sketch_begin(s, 1e-5, 1e-5);
    if (parallel) {
        sketch_arm(s, 1);
        sketch_goal(s, IKB_MATCH_POSE);
    } else {
        sketch_wrist_arm(s, PI / 2);
    }
    return s;
}

TEST(a_straight_wrist_or_elbow_is_solved) {
    static const double nearly_straight[] = {0, 1e-9, 1e-6, 1e-4, 1e-2};
    static const unsigned held[] = {1U << 4, 1U << 2, 1U << 2 | 1U << 4, 63};
    sketch s;
    for (int parallel = 0; parallel < 2; parallel++) {
        for (size_t i = 0; i < COUNT_OF(held); i++) {
            for (size_t k = 0; k < COUNT_OF(nearly_straight); k++) {
                assert_all_solved(
                    held_trial(arm_of_kind(&s, parallel), held[i], nearly_straight[k]),
                    "analytic-6r");
            }
        }
        assert_all_solved(held_trial(arm_of_kind(&s, parallel), 1U << 4, PI), "analytic-6r");
    }
}

TEST(a_straight_wrist_keeps_the_start_s_roll) {
    sketch s;
    trial one = trial_create(arm_of_kind(&s, false), 1);
    trial_aim_at(&one, 0, (double[]){0.3, 0.5, 1, 0.2, 0, 0.9});
    memcpy(one.starts, (double[]){0.2, 0.4, 1, 0.7, 0.1, 0.3}, 6 * sizeof(double));
    EACH_VARIANT(walk, "analytic-6r", "") {
        assert_for(walk, count_solved(&one, &walk) == 1);
        assert_near(one.batch.answers[3], 0.7, 1e-5);
    }
    trial_destroy(&one);
}

TEST(a_straight_wrist_shares_its_roll_between_narrow_limits) {
    sketch s;
    arm_of_kind(&s, false);
    for (int i = 0; i < 6; i++) {
        s.joints[i].lower = i == 2 ? 0.5 : -1;
        s.joints[i].upper = i == 2 ? 2 : 1;
    }
    assert_all_solved(held_trial(&s, 1U << 4, 0), "analytic-6r");
}

TEST(a_wrist_on_the_first_axis_keeps_the_start_s_first_joint) {
    sketch s;
    trial many = trial_create(arm_of_kind(&s, false), COUNT);
    trial_start_at_random(&many);
    for (size_t i = 0; i < COUNT; i++) {
        frame tip = {{0, 0, 1 + 0.01 * (double)i}, quat_read(many.targets[i].rotation)};
        vec3_write(many.targets[i].position, frame_apply(tip, (vec3){0, 0, 0.2}));
    }
    EACH_VARIANT(walk, "analytic-6r", "") {
        assert_for(walk, count_solved(&many, &walk) == COUNT);
        for (size_t i = 0; i < COUNT; i++) {
            assert_near(trial_answer(&many, i)[0], many.starts[i * 6], 1e-5);
        }
    }
    trial_destroy(&many);
}

TEST(a_pose_on_the_limits_is_solved) {
    sketch s;
    arm_of_kind(&s, false);
    for (int i = 0; i < 6; i++) {
        s.joints[i].lower = -1.3;
        s.joints[i].upper = 0.7;
    }
    assert_all_solved(held_trial(&s, 1U << 1 | 1U << 5, 0.7), "analytic-6r");
    assert_all_solved(held_trial(&s, 63, -1.3), "analytic-6r");
}

/* Two bones below a hip that turns about z and then y, with one target. */
static trial leg_trial(double shin, vec3 target) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_joint(&s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){0, 0, 1});
    sketch_joint(&s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){0, 1, 0});
    sketch_joint(&s, IKB_HINGE, (vec3){1, 0, 0}, (vec3){0, 1, 0});
    sketch_joint(&s, IKB_FIXED, (vec3){shin, 0, 0}, (vec3){0, 1, 0});
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial one = trial_create(&s, 1);
    vec3_write(one.targets->position, target);
    return one;
}

TEST(a_leg_reaches_the_edges_of_its_range) {
    assert_all_solved(leg_trial(1, (vec3){0, 2, 0}), "analytic-3r");
    assert_all_solved(leg_trial(1, (vec3){0, nextafter(2, 3), 0}), "analytic-3r");
    assert_all_solved(leg_trial(1, (vec3){0, 0, -2}), "analytic-3r");
    assert_all_solved(leg_trial(1, (vec3){0, 0, 1.2}), "analytic-3r");
    assert_all_solved(leg_trial(1, (vec3){0, 0, 0}), "analytic-3r");
}

TEST(a_leg_comes_as_near_as_it_can_to_a_target_out_of_reach) {
    static const struct {
        vec3 target;
        double least_error;
    } cases[] = {{{0, 3, 4}, 3.5}, {{0.2, 0, 0}, 0.3}, {{0, 0, 0}, 0.5}, {{0, 0, 1e6}, 1e6 - 1.5}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        trial one = leg_trial(0.5, cases[i].target);
        EACH_VARIANT(walk, "analytic-3r", "") {
            assert_for(walk, count_solved(&one, &walk) == 0);
            assert_near(trial_position_error(&one, 0), cases[i].least_error, 1e-5);
        }
        trial_destroy(&one);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straight_wrist_or_elbow_is_solved),
        cmocka_unit_test(a_straight_wrist_keeps_the_start_s_roll),
        cmocka_unit_test(a_straight_wrist_shares_its_roll_between_narrow_limits),
        cmocka_unit_test(a_wrist_on_the_first_axis_keeps_the_start_s_first_joint),
        cmocka_unit_test(a_pose_on_the_limits_is_solved),
        cmocka_unit_test(a_leg_reaches_the_edges_of_its_range),
        cmocka_unit_test(a_leg_comes_as_near_as_it_can_to_a_target_out_of_reach),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
