/* IK/FK blending and soft reach, around built-in solvers and a plugin alike. */
#include "tests/limbs/figures.h"

enum { COUNT = 300 }; /* more than goes through the controls at once */

static trial bare_trial(double soften, size_t count) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_two_bones(&s, IKB_HINGE, 1, 1);
    sketch_goal(&s, IKB_MATCH_POSITION)->soften = soften;
    return trial_create(&s, count);
}

static double turn_between(const double *a, const double *b) {
    return vec3_length(quat_log(quat_mul(quat_inverse(quat_read(a)), quat_read(b))));
}

static void assert_blended(const variant_walk *walk, const double *fk, const double *solved,
                           const double *answer, double weight) {
    double turn = turn_between(fk, solved);
    double bend = remainder(solved[4] - fk[4], 2 * PI);
    assert_for(*walk, fabs(turn_between(fk, answer) - weight * turn) < 1e-6);
    assert_for(*walk, fabs(turn_between(answer, solved) - (1 - weight) * turn) < 1e-6);
    assert_for(*walk, fabs(remainder(answer[4] - fk[4] - weight * bend, 2 * PI)) < 1e-9);
}

TEST(a_blend_goes_steadily_from_the_fk_pose_to_the_solved_one) {
    static double blends[COUNT];
    static double solved[COUNT][5];
    static double others[COUNT][5];
    trial problems = bare_trial(0, COUNT);
    trial_scatter(&problems);
    for (size_t i = 0; i < COUNT; i++) {
        blends[i] = (double)(i % 5) / 4;
        ikb_pose_random(others[i], ikb_task_rig(problems.task), 99, i);
    }
    for (int kind = 0; kind < 6; kind++) {
        EACH_VARIANT(walk, kind & 1 ? "lm" : "two-bone",
                     kind & 1 ? "restarts=5,iterations=8" : "") {
            trial blended = problems;
            trial_run(&problems, &walk);
            memcpy(solved, problems.batch.answers, sizeof solved);
            blended.batch.blends = blends;
            blended.batch.fk_poses = kind / 2 == 1 ? others[0] : NULL;
            if (kind / 2 == 2) { /* in place */
                blended.batch.starts =
                    memcpy(blended.batch.answers, problems.starts, sizeof solved);
            }
            trial_run(&blended, &walk);
            for (size_t i = 0; i < COUNT; i++) {
                const double *fk = kind / 2 == 1 ? others[i] : problems.starts + 5 * i;
                assert_blended(&walk, fk, solved[i], trial_answer(&blended, i), blends[i]);
                assert_for(walk, blends[i] == 1 || !blended.batch.results[i].solved);
            }
        }
    }
    trial_destroy(&problems);
}

TEST(a_blend_keeps_within_the_limits_and_leaves_held_joints_alone) {
    static double blends[COUNT];
    static double others[COUNT][9];
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_limb(&s, -1, ORIGIN, IKB_HINGE);
    s.joints[SHOULDER].swing = 2.8; /* so wide that the short way across it leaves it */
    s.joints[WRIST].stiffness = 1;
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial problems = trial_create(&s, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        blends[i] = 0.5;
        ikb_pose_random(others[i], ikb_task_rig(problems.task), 99, i);
    }
    problems.batch.blends = blends;
    problems.batch.fk_poses = others[0];
    EACH_VARIANT(walk, "two-bone", "") {
        trial_run(&problems, &walk);
        for (size_t i = 0; i < COUNT; i++) {
            double clamped[9];
            memcpy(clamped, trial_answer(&problems, i), sizeof clamped);
            ikb_pose_clamp(clamped, ikb_task_rig(problems.task));
            assert_for(walk, turn_between(clamped, trial_answer(&problems, i)) < 1e-12);
            assert_for(walk,
                       turn_between(trial_answer(&problems, i) + 5, problems.starts + 5) < 1e-6);
        }
    }
    trial_destroy(&problems);
}

/* Over a limb of length 2, with the last fifth soft. */
static double eased(double distance) {
    return distance <= 1.6 ? distance : 2 - 0.4 * exp((1.6 - distance) / 0.4);
}

TEST(soft_reach_eases_the_last_part_of_the_limbs_length_once) {
    static const char *const solvers[] = {"two-bone", "lm", "auto"};
    trial problems = bare_trial(0.2, COUNT);
    trial_scatter(&problems);
    for (size_t i = 0; i < COUNT; i++) {
        vec3_write(problems.targets[i].position,
                   vec3_scale((vec3){0.6, 0, -0.8}, 0.505 + 0.01 * (double)i));
    }
    for (int solver = 0; solver < 3; solver++) {
        EACH_VARIANT(walk, solvers[solver], "") {
            trial_run(&problems, &walk);
            for (size_t i = 0; i < COUNT; i++) {
                vec3 target = vec3_read(problems.targets[i].position);
                vec3 expected = vec3_scale(vec3_unit(target), eased(vec3_length(target)));
                assert_for(walk, distance_between(place_of(&problems, i, WRIST), expected) < 1e-4);
                assert_for(walk, problems.batch.results[i].solved == trial_solved(&problems, i));
            }
        }
    }
    trial_destroy(&problems);
}

TEST(soft_reach_of_a_pose_goal_eases_the_wrist) {
    sketch s;
    sketch_begin(&s, 1e-5, 1e-5);
    sketch_two_bones(&s, IKB_HINGE, 1, 1);
    s.joints[WRIST].kind = IKB_BALL;
    sketch_joint(&s, IKB_FIXED, Y_AXIS, Y_AXIS);
    sketch_goal(&s, IKB_MATCH_POSE)->soften = 0.2;
    trial one = trial_create(&s, 1);
    *one.targets = (ikb_target){{2, 1, 0}, {0, 0, 0, 1}};
    EACH_VARIANT(walk, "limb", "") {
        trial_run(&one, &walk);
        assert_for(walk, distance_between(place_of(&one, 0, 3), (vec3){eased(2), 1, 0}) < 1e-5);
    }
    trial_destroy(&one);
}

/* A plugin that answers with the x of its target, as the elbow's angle. */
static void echo_target(void *state, const ikb_problem *problem, double *answer,
                        ikb_result *result) {
    (void)state;
    memcpy(answer, problem->start, 4 * sizeof *answer);
    answer[4] = problem->targets->position[0];
    *result = (ikb_result){0, 1, 1};
}

TEST(a_plugin_gets_both_controls) {
    const ikb_method echo = {.size = sizeof echo, .name = "echo", .solve_one = echo_target};
    variant_walk walk = {.config = ikb_default_solver_config(), .spec = "echo"};
    walk.config.spec = walk.spec;
    walk.config.methods = (const ikb_method *[]){&echo};
    walk.config.method_count = 1;
    trial one = bare_trial(0.2, 1);
    vec3_write(one.targets->position, (vec3){2.5, 0, 0});
    one.batch.blends = (double[]){0.25};
    trial_run(&one, &walk);
    assert_near(one.batch.answers[4], eased(2.5) / 4, 1e-12);
    assert_false(one.batch.results->solved);
    trial_destroy(&one);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_blend_goes_steadily_from_the_fk_pose_to_the_solved_one),
        cmocka_unit_test(a_blend_keeps_within_the_limits_and_leaves_held_joints_alone),
        cmocka_unit_test(soft_reach_eases_the_last_part_of_the_limbs_length_once),
        cmocka_unit_test(soft_reach_of_a_pose_goal_eases_the_wrist),
        cmocka_unit_test(a_plugin_gets_both_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
