/* aim: exact for an offset eye, upright, spread over a chain, and within limits. */
#include "tests/limbs/figures.h"

enum { COUNT = 200 };

static trial neck_trial(sketch *s, int balls, bool ignores_limits, bool has_pole) {
    sketch_begin(s, 1e-5, 2e-5);
    s->config.ignore_limits = ignores_limits;
    sketch_neck(s, balls);
    sketch_goal(s, IKB_MATCH_AIM)->has_pole = has_pole;
    return trial_create(s, COUNT);
}

static double roll_from_pole(const trial *problems, size_t i) {
    frame eye = link_of(problems, trial_answer(problems, i), ikb_task_goal(problems->task, 0)->tip);
    return angle_about(quat_rotate(eye.rotation, Z_AXIS),
                       vec3_sub(vec3_read(problems->targets[i].pole), eye.position),
                       quat_rotate(eye.rotation, Y_AXIS));
}

TEST(an_offset_eye_looks_exactly_and_leans_up_to_the_pole) {
    for (int kind = 0; kind < 6; kind++) {
        sketch s;
        sketch_begin(&s, 1e-5, 2e-5);
        s.config.ignore_limits = true;
        sketch_neck(&s, kind & 1 ? 4 : 1);
        s.joints[s.count - 1].origin.position[0] = kind < 2 ? 0.03 : 0;
        ikb_goal *goal = sketch_goal(&s, IKB_MATCH_AIM);
        goal->has_pole = true;
        goal->pole_angle = kind < 4 ? 0 : -0.4;
        trial problems = trial_create(&s, COUNT);
        trial_scatter(&problems);
        for (size_t i = 0; i < COUNT; i++) {
            vec3 aside = vec3_perpendicular(vec3_read(problems.targets[i].position));
            vec3_write(problems.targets[i].pole, vec3_scale(aside, 2 + (double)(i % 7)));
        }
        EACH_VARIANT(walk, "aim", "") {
            assert_solves_all(&problems, &walk);
            for (size_t i = 0; i < COUNT; i++) {
                assert_for(walk, fabs(roll_from_pole(&problems, i) - goal->pole_angle) <
                                     (kind < 4 ? 1e-4 : 0.05));
            }
        }
        trial_destroy(&problems);
    }
}

TEST(a_target_straight_behind_is_solved_and_one_inside_the_head_is_not_claimed) {
    for (int kind = 0; kind < 4; kind++) {
        sketch s;
        sketch_begin(&s, 1e-5, 2e-5);
        sketch_joint(&s, IKB_BALL, ORIGIN, Y_AXIS);
        sketch_joint(&s, IKB_FIXED, (vec3){0, 0, kind & 1 ? 0.1 : 0.5}, Y_AXIS);
        sketch_goal(&s, IKB_MATCH_AIM)->has_pole = kind & 2;
        trial problems = trial_create(&s, 3);
        problems.targets[0] = (ikb_target){{0, 0, -3}, {0, 0, 0, 1}, {0, 0, 1}};
        problems.targets[1] = (ikb_target){{0.05, 0, 0}, {0, 0, 0, 1}, {0, 1, 0}};
        problems.targets[2] = (ikb_target){{0, 0, 0}, {0, 0, 0, 1}, {0, 0, 0}};
        EACH_VARIANT(walk, "aim", "") {
            trial_run(&problems, &walk);
            for (size_t i = 0; i < 3; i++) {
                assert_for(walk, isfinite(trial_answer(&problems, i)[3]));
                assert_for(walk, trial_solved(&problems, i) == (i == 0));
                assert_for(walk, problems.batch.results[i].solved == (i == 0));
            }
        }
        trial_destroy(&problems);
    }
}

static double turn_of(const trial *problems, size_t ball) {
    return vec3_length(quat_log(quat_read(trial_answer(problems, 0) + 4 * ball)));
}

TEST(the_turn_is_shared_by_the_spread_and_the_stiffness) {
    sketch s;
    sketch_begin(&s, 1e-5, 2e-5);
    sketch_neck(&s, 3);
    s.joints[1].stiffness = 0.5;
    sketch_goal(&s, IKB_MATCH_AIM);
    trial one = trial_create(&s, 1);
    vec3_write(one.targets->position, (vec3){1e4 * sin(0.6), 0, 1e4 * cos(0.6)});
    EACH_VARIANT(walk, "aim", "spread=0.5") {
        assert_solves_all(&one, &walk);
        /* The weights are 1/4, 1/2 * 1/2 and 1. */
        assert_for(walk,
                   fabs(turn_of(&one, 0) - 0.1) < 2e-3 && fabs(turn_of(&one, 1) - 0.1) < 2e-3);
    }
    EACH_VARIANT(walk, "aim", "spread=0") {
        trial_run(&one, &walk);
        assert_for(walk, turn_of(&one, 2) > 0.59);
    }
    trial_destroy(&one);
}

TEST(limits_pass_the_turn_on_to_the_joints_with_room) {
    for (int kind = 0; kind < 4; kind++) {
        sketch s;
        trial problems = neck_trial(&s, kind & 1 ? 4 : 1, false, kind & 2);
        trial_scatter(&problems);
        EACH_VARIANT(walk, "aim", "") {
            trial_run(&problems, &walk);
            assert_for(walk, trial_solved_count(&problems) >= COUNT - 2);
            for (size_t i = 0; i < COUNT; i++) {
                assert_for(walk, trial_within_limits(&problems, i));
            }
        }
        trial_destroy(&problems);
    }
}

TEST(a_pan_and_tilt_head_is_solved) {
    sketch s;
    sketch_begin(&s, 1e-5, 2e-5);
    limit_joint(sketch_joint(&s, IKB_HINGE, ORIGIN, Y_AXIS), -2.5, 2.5, HUGE_VAL);
    limit_joint(sketch_joint(&s, IKB_HINGE, (vec3){0, 0.1, 0.05}, X_AXIS), -1, 1, HUGE_VAL);
    sketch_joint(&s, IKB_FIXED, (vec3){0.03, 0.08, 0.1}, Y_AXIS);
    sketch_goal(&s, IKB_MATCH_AIM);
    trial problems = trial_create(&s, COUNT);
    EACH_VARIANT(walk, "aim", "") {
        assert_solves_all(&problems, &walk);
    }
    trial_destroy(&problems);
}

TEST(it_declines_other_goals) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_neck(&s, 2);
    sketch_goal(&s, IKB_MATCH_POSE);
    assert_declines(&s, "aim", "only aim goals");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_offset_eye_looks_exactly_and_leans_up_to_the_pole),
        cmocka_unit_test(a_target_straight_behind_is_solved_and_one_inside_the_head_is_not_claimed),
        cmocka_unit_test(the_turn_is_shared_by_the_spread_and_the_stiffness),
        cmocka_unit_test(limits_pass_the_turn_on_to_the_joints_with_room),
        cmocka_unit_test(a_pan_and_tilt_head_is_solved),
        cmocka_unit_test(it_declines_other_goals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
