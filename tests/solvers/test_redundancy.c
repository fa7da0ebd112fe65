/* What the iterative solvers do with spare freedoms: limits, null-space aims and stiffness. */
#include "tests/solvers/fixtures.h"

enum { HINGES = 6, COUNT = 40 };

static void sketch_planar(sketch *s) {
    sketch_begin(s, 1e-4, 1e-4);
    for (int i = 0; i <= HINGES; i++) {
        ikb_joint *joint = sketch_joint(s, i < HINGES ? IKB_HINGE : IKB_FIXED, (vec3){i > 0, 0, 0},
                                        (vec3){0, 0, 1});
        joint->lower = -1.5;
        joint->upper = 1.5;
    }
    sketch_goal(s, IKB_MATCH_POSITION);
}

static void solve_with(trial *problems, const char *spec) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    assert_true(trial_solve(problems, &config));
}

/* Summed over the answers' joints. */
static double squared_distance(const trial *problems, double from) {
    double sum = 0;
    for (size_t i = 0; i < COUNT * problems->pose_size; i++) {
        sum += pow(problems->batch.answers[i] - from, 2);
    }
    return sum;
}

static void assert_aim_helps(sketch *s, double start, const char *spec, double aim) {
    trial problems = trial_create(s, COUNT);
    for (size_t i = 0; i < COUNT * problems.pose_size; i++) {
        problems.starts[i] = start;
    }
    solve_with(&problems, "lm:prefer=0");
    size_t solved = trial_solved_count(&problems);
    double without = squared_distance(&problems, aim);
    solve_with(&problems, spec);
    assert_true(trial_solved_count(&problems) + 2 >= solved);
    assert_true(squared_distance(&problems, aim) < without);
    trial_destroy(&problems);
}

TEST(null_space_aims_bring_answers_nearer_to_what_they_aim_at) {
    sketch s;
    sketch_planar(&s);
    assert_aim_helps(&s, 0.6, "lm:nullspace=start", 0.6);
    assert_aim_helps(&s, 1.2, "lm:nullspace=limits", 0);
    for (int i = 0; i < HINGES; i++) {
        s.joints[i].has_preferred = true;
        s.joints[i].preferred[0] = -0.5;
    }
    assert_aim_helps(&s, 0.1, "lm:prefer=0,nullspace=preferred", -0.5);
    assert_aim_helps(&s, 0.1, "lm", -0.5);
}

TEST(a_box_step_makes_up_for_the_joint_that_meets_its_limit) {
    sketch s;
    sketch_planar(&s);
    s.joints[0].upper = 0.301;
    trial problems = trial_create(&s, 1);
    double wanted[HINGES];
    for (int i = 0; i < HINGES; i++) {
        problems.starts[i] = 0.3;
        wanted[i] = i == 0 ? 0.31 : 0.3;
    }
    ikb_transform frames[HINGES + 1];
    ikb_forward_kinematics(frames, ikb_task_rig(problems.task), wanted);
    memcpy(problems.targets->position, frames[HINGES].position, sizeof frames->position);
    solve_with(&problems, "lm:iterations=1,limits=clamp");
    double clamped = trial_position_error(&problems, 0);
    solve_with(&problems, "lm:iterations=1,limits=box");
    assert_near(trial_answer(&problems, 0)[0], 0.301, 1e-12);
    assert_true(trial_position_error(&problems, 0) < clamped / 10);
    trial_destroy(&problems);
}

TEST(a_stiff_joint_moves_less_and_a_locked_one_not_at_all) {
    static const double stiffness[] = {0, 0.9, 1};
    EACH_ITERATIVE(walk, "iterations=2,restarts=0") {
        double moved[3] = {0};
        bool supported = true;
        for (int level = 0; level < 3; level++) {
            sketch s;
            sketch_planar(&s);
            s.joints[1].stiffness = stiffness[level];
            trial problems = trial_create(&s, COUNT);
            problems.declined_by = "analytic-7r composed";
            supported = supported && trial_solve(&problems, &walk.config);
            for (size_t i = 0; i < COUNT; i++) {
                moved[level] += fabs(trial_answer(&problems, i)[1]);
            }
            trial_destroy(&problems);
        }
        assert_for(walk, !supported || (moved[1] < moved[0] * 0.7 && moved[2] == 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(null_space_aims_bring_answers_nearer_to_what_they_aim_at),
        cmocka_unit_test(a_box_step_makes_up_for_the_joint_that_meets_its_limit),
        cmocka_unit_test(a_stiff_joint_moves_less_and_a_locked_one_not_at_all),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
