/* limb: the swivel that is asked for, or the nearest one that the limits allow. */
#include "tests/limbs/figures.h"

enum { COUNT = 200 };

static trial arm_trial(bool has_pole, bool ignores_limits) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    s.config.ignore_limits = ignores_limits;
    sketch_limb(&s, -1, (vec3){0.2, 0.3, 0}, IKB_HINGE);
    sketch_goal(&s, IKB_MATCH_POSE)->has_pole = has_pole;
    trial problems = trial_create(&s, COUNT);
    trial_scatter(&problems);
    return problems;
}

TEST(every_reachable_pose_is_solved_within_the_limits) {
    for (int has_pole = 0; has_pole < 2; has_pole++) {
        trial problems = arm_trial(has_pole, false);
        EACH_VARIANT(walk, "limb", "") {
            assert_solves_all(&problems, &walk);
        }
        trial_destroy(&problems);
    }
}

/* Whether an answer, swivelled further, is still within the limits. */
static bool allows_swivel(const trial *problems, size_t i, double angle) {
    double pose[9];
    double clamped[9];
    memcpy(pose, trial_answer(problems, i), sizeof pose);
    quat hand = link_of(problems, pose, WRIST).rotation;
    vec3 line = vec3_unit(vec3_sub(place_of(problems, i, WRIST), place_of(problems, i, SHOULDER)));
    quat_write(pose, quat_mul(quat_about(line, angle), quat_read(pose)));
    quat_write(pose + 5, quat_mul(quat_inverse(link_of(problems, pose, ELBOW).rotation), hand));
    memcpy(clamped, pose, sizeof pose);
    ikb_pose_clamp(clamped, ikb_task_rig(problems->task));
    return quat_dot(quat_read(pose), quat_read(clamped)) > 1 - 1e-12 &&
           quat_dot(quat_read(pose + 5), quat_read(clamped + 5)) > 1 - 1e-12 &&
           pose[0] == clamped[0] && pose[5] == clamped[5];
}

TEST(no_allowed_swivel_is_nearer_to_the_pole) {
    trial problems = arm_trial(true, false);
    EACH_VARIANT(walk, "limb", "") {
        trial_run(&problems, &walk);
        int held_back = 0;
        for (size_t i = 0; i < 40; i++) {
            double swivel = swivel_from_pole(&problems, i, 0, SHOULDER);
            held_back += fabs(swivel) > 0.1;
            for (int step = -49; step < 50 && fabs(swivel) > 0.1; step++) {
                assert_for(walk, !allows_swivel(&problems, i, swivel * step / 50 - swivel));
            }
        }
        assert_for(walk, held_back > 10);
    }
    trial_destroy(&problems);
}

TEST(the_swivel_option_adds_to_the_pole) {
    trial problems = arm_trial(true, true);
    EACH_VARIANT(walk, "limb", "swivel=-0.9") {
        assert_solves_all(&problems, &walk);
        for (size_t i = 0; i < COUNT; i++) {
            assert_for(walk, fabs(swivel_from_pole(&problems, i, 0, SHOULDER) + 0.9) < 2e-3);
        }
    }
    trial_destroy(&problems);
}

TEST(without_a_pole_the_option_counts_from_the_rest_plane) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_two_bones(&s, IKB_HINGE, 1, 1);
    limit_joint(&s.joints[ELBOW], 0, 3, HUGE_VAL);
    s.joints[WRIST].kind = IKB_BALL;
    sketch_goal(&s, IKB_MATCH_POSE);
    trial problems = trial_create(&s, 5);
    trial_scatter(&problems);
    for (size_t i = 0; i < 5; i++) {
        vec3_write(problems.targets[i].position, (vec3){0, 0, 1.2});
    }
    EACH_VARIANT(walk, "limb", "swivel=0.5") {
        assert_solves_all(&problems, &walk);
        for (size_t i = 0; i < 5; i++) {
            double swivel = angle_about(Z_AXIS, Y_AXIS, place_of(&problems, i, ELBOW));
            assert_for(walk, fabs(swivel - 0.5) < 1e-4);
        }
    }
    trial_destroy(&problems);
}

TEST(a_goal_half_a_turn_from_the_start_is_solved) {
    trial problems = arm_trial(false, true);
    for (size_t i = 0; i < COUNT; i++) {
        trial_aim_at_pose(&problems, i, problems.starts + i * problems.pose_size);
        quat turned = quat_mul(quat_read(problems.targets[i].rotation),
                               quat_about(vec3_unit((vec3){0.01, -0.06, 0.1}), PI));
        quat_write(problems.targets[i].rotation, turned);
    }
    EACH_VARIANT(walk, "limb", "") {
        assert_solves_all(&problems, &walk);
    }
    trial_destroy(&problems);
}

TEST(it_declines_a_position_goal_and_a_root_that_cannot_swivel) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_limb(&s, -1, ORIGIN, IKB_HINGE);
    ikb_goal *goal = sketch_goal(&s, IKB_MATCH_POSITION);
    assert_declines(&s, "limb", "only pose goals");
    goal->match = IKB_MATCH_POSE;
    s.joints[SHOULDER].kind = IKB_HINGE;
    assert_declines(&s, "limb", "cannot swivel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_reachable_pose_is_solved_within_the_limits),
        cmocka_unit_test(no_allowed_swivel_is_nearer_to_the_pole),
        cmocka_unit_test(the_swivel_option_adds_to_the_pole),
        cmocka_unit_test(without_a_pole_the_option_counts_from_the_rest_plane),
        cmocka_unit_test(a_goal_half_a_turn_from_the_start_is_solved),
        cmocka_unit_test(it_declines_a_position_goal_and_a_root_that_cannot_swivel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
