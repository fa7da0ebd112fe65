/* analytic-3r, -6r and -7r on random arms of every pattern, against forward kinematics. */
#include "solvers/core/error.h"
#include "solvers/core/registry.h"
#include "tests/arms/arms.h"

enum { MOST_LISTED = 8 };

static const char *const PATTERNS[] = {
    /* Legs. */
    "ss", "ms", "ps", "sm", "sp",
    /* A spherical wrist after each of those, and a spherical shoulder. */
    "sssmM", "mssmM", "pssmM", "smsmM", "spsmM", "mMsss", "mMsps",
    /* Three parallel axes, in each place. */
    "sppss", "sppsm", "sppsp", "sspps", "mspps", "ppsss", "ssspp", "smspp", "spspp", "psspp",
    /* Seven hinges. */
    "ssssmM", "mMssms", "ssppsm"};

static const char *solver_for(const char *pattern) {
    size_t hinges = strlen(pattern) + 1;
    return hinges == 3 ? "analytic-3r" : hinges == 6 ? "analytic-6r" : "analytic-7r";
}

static trial pattern_trial(const char *pattern, uint64_t seed, double scale, double tolerance,
                           size_t count) {
    sketch s;
    sketch_begin(&s, tolerance * scale, tolerance);
    sketch_pattern(&s, pattern, seed, scale);
    trial made = trial_create(&s, count);
    trial_start_at_random(&made);
    return made;
}

TEST(every_pattern_of_axes_is_solved) {
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        trial many = pattern_trial(PATTERNS[i], i, 1, 1e-5, 200);
        EACH_VARIANT(walk, solver_for(PATTERNS[i]), "") {
            if (count_solved(&many, &walk) < (walk.config.precision == IKB_F32 ? 199 : 200)) {
                fail_test("pattern %s, %s", PATTERNS[i], ikb_isa_name(walk.config.isa));
            }
        }
        trial_destroy(&many);
    }
}

TEST(the_closed_forms_need_no_polish_on_exact_arms) {
    for (size_t i = 0; i < COUNT_OF(PATTERNS); i++) {
        bool searches = strlen(PATTERNS[i]) == 6;
        trial many = pattern_trial(PATTERNS[i], 100 + i, 1, 1e-9, 100);
        EACH_VARIANT(walk, solver_for(PATTERNS[i]), searches ? "close=0" : "polish=0") {
            if (walk.config.precision == IKB_F64 && count_solved(&many, &walk) < 100U - searches) {
                fail_test("pattern %s, %s", PATTERNS[i], ikb_isa_name(walk.config.isa));
            }
        }
        trial_destroy(&many);
    }
}

static double squared_distance(const double *a, const double *b, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    }
    return sum;
}

/* Any pose that reaches the target, as the one that it was made from does, must be on the list. */
static void check_list(trial *many, size_t problem, ikb_solver *solver, const variant_walk *walk) {
    size_t size = many->pose_size;
    double listed[MOST_LISTED * 6];
    double source[6];
    ikb_problem one = {sizeof one, many->starts + problem * size, many->targets + problem};
    ikb_pose_random(source, ikb_task_rig(many->task), 7, problem);
    size_t count = (size_t)solver_solve_all(solver, &one, listed, MOST_LISTED);
    assert_for(*walk, count > 0);
    assert_memory_equal(listed, trial_answer(many, problem), size * sizeof(double));
    double nearest = HUGE_VAL;
    double before = 0;
    for (const double *each = listed; each < listed + count * size; each += size) {
        memcpy(many->batch.answers + problem * size, each, size * sizeof(double));
        assert_for(*walk, trial_solved(many, problem));
        for (const double *other = listed; other < each; other += size) {
            assert_for(*walk, angles_apart(each, other, size) > 1e-6);
        }
        double distance = squared_distance(each, one.start, size);
        assert_for(*walk, distance >= before - 1e-3);
        before = distance;
        nearest = fmin(nearest, angles_apart(each, source, size));
    }
    assert_for(*walk, nearest < (walk->config.precision == IKB_F32 ? 2e-2 : 1e-7));
    assert_for(*walk, squared_distance(listed, one.start, size) <=
                          squared_distance(source, one.start, size) + 0.1);
}

TEST(the_list_is_complete_distinct_and_nearest_first) {
    for (size_t i = 0; i < COUNT_OF(PATTERNS) && strlen(PATTERNS[i]) < 6; i++) {
        trial many = pattern_trial(PATTERNS[i], 200 + i, 1, 1e-5, 24);
        EACH_VARIANT(walk, solver_for(PATTERNS[i]), "") {
            ikb_solver *solver;
            assert_ok(ikb_solver_create(&solver, many.task, &walk.config, &error));
            ikb_solve(solver, &many.batch);
            for (size_t problem = 0; problem < many.batch.count; problem++) {
                check_list(&many, problem, solver, &walk);
            }
            ikb_solver_destroy(solver);
        }
        trial_destroy(&many);
    }
}

TEST(a_start_on_the_target_is_kept_with_its_whole_turns) {
    trial many = pattern_trial("spsmM", 3, 1, 1e-5, 50);
    for (size_t i = 0; i < many.batch.count; i++) {
        many.starts[i * 6 + 1] += 6 * PI; /* this hinge is free */
        trial_aim_at(&many, i, many.starts + i * 6);
    }
    EACH_VARIANT(walk, "analytic-6r", "") {
        assert_for(walk, count_solved(&many, &walk) == many.batch.count);
        assert_for(walk, squared_distance(many.starts, many.batch.answers, 50 * 6) < 1e-4);
    }
    trial_destroy(&many);
}

TEST(a_preferred_value_chooses_the_branch) {
    for (int side = -1; side <= 1; side += 2) {
        sketch s;
        sketch_begin(&s, 1e-5, 1e-5);
        sketch_wrist_arm(&s, PI / 2);
        s.joints[4].has_preferred = true;
        s.joints[4].preferred[0] = side * 1.5;
        trial one = trial_create(&s, 1);
        const double pose[] = {0.3, 0.4, 1.1, PI / 2, 1.5, PI / 2};
        trial_aim_at(&one, 0, pose);
        memcpy(one.starts, pose, 3 * sizeof(double));
        EACH_VARIANT(walk, "analytic-6r", "") {
            assert_for(walk, count_solved(&one, &walk) == 1);
            assert_near(one.batch.answers[4], side * 1.5, 1e-4);
        }
        trial_destroy(&one);
    }
}

TEST(the_scale_of_the_rig_does_not_matter) {
    static const char *const patterns[] = {"sp", "spsmM", "sppsm", "mMssms"};
    for (size_t i = 0; i < 2 * COUNT_OF(patterns); i++) {
        trial many = pattern_trial(patterns[i / 2], 5, i % 2 ? 1e4 : 1e-4, 1e-5, 100);
        EACH_VARIANT(walk, solver_for(patterns[i / 2]), "") {
            assert_for(walk, count_solved(&many, &walk) == 100);
        }
        trial_destroy(&many);
    }
}

TEST(rounded_right_angles_are_polished_away) {
    for (int parallel = 0; parallel < 2; parallel++) {
        sketch s;
        sketch_begin(&s, 1e-5, 1e-5);
        if (parallel) {
            sketch_arm(&s, 1);
            sketch_goal(&s, IKB_MATCH_POSE);
            quat_write(s.joints[2].origin.rotation, quat_about((vec3){1, 0, 0}, 3.14));
        } else {
            sketch_wrist_arm(&s, 1.57);
        }
        trial many = trial_create(&s, 1000);
        EACH_VARIANT(walk, "analytic-6r", "") {
            assert_for(walk, count_solved(&many, &walk) >= 999);
        }
        EACH_VARIANT(walk, "analytic-6r", "polish=0") {
            assert_for(walk, count_solved(&many, &walk) < 100);
        }
        trial_destroy(&many);
    }
}

/* One problem is NaN, one is out of reach and one is singular; each takes a path of its own. */
TEST(an_answer_depends_on_its_own_problem_alone) {
    enum { COUNT = 35 };
    for (int seven = 0; seven < 2; seven++) {
        sketch s;
        sketch_begin(&s, 1e-5, 1e-5);
        if (seven) {
            sketch_joint(&s, IKB_HINGE, (vec3){0.2, 0, 0}, (vec3){1, 0, 0});
        }
        sketch_wrist_arm(&s, 1.57);
        trial many = trial_create(&s, COUNT);
        size_t size = many.pose_size;
        many.targets[3].position[1] = NAN;
        many.targets[5].position[0] = 40;
        trial_aim_at(&many, 9, (double[7]){0});
        trial_start_at_random(&many);
        EACH_VARIANT(walk, seven ? "analytic-7r" : "analytic-6r", "") {
            assert_for(walk, count_solved(&many, &walk) >= COUNT - 3);
            assert_for(walk, !many.batch.results[3].solved && !many.batch.results[5].solved);
            for (size_t i = 0; i < COUNT; i++) {
                double answer[7];
                trial one = many;
                one.batch.count = 1;
                one.batch.starts += i * size;
                one.batch.targets += i;
                one.batch.answers = answer;
                trial_solve(&one, &walk.config);
                assert_memory_equal(answer, trial_answer(&many, i), size * sizeof(double));
            }
        }
        trial_destroy(&many);
    }
}

static void assert_declined(sketch *s, const char *spec, const char *reason) {
    ikb_task *task = sketch_task(s);
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    ikb_solver *solver;
    assert_refused(ikb_solver_create(&solver, task, &config, &error), IKB_UNSUPPORTED, reason);
    ikb_task_destroy(task);
}

static sketch *sketched(sketch *s, const char *pattern) {
    sketch_begin(s, 0, 0);
    sketch_pattern(s, pattern, 1, 1);
    return s;
}

TEST(another_arm_is_declined_with_the_reason) {
    sketch s;
    assert_declined(sketched(&s, "sssss"), "analytic-6r", "neither a spherical wrist");
    assert_declined(sketched(&s, "sssmm"), "analytic-6r", "neither a spherical wrist");
    assert_declined(sketched(&s, "sppps"), "analytic-6r", "fewer than six freedoms");
    assert_declined(sketched(&s, "ppsmM"), "analytic-6r", "fewer than six freedoms");
    assert_declined(sketched(&s, "ssssss"), "analytic-7r", "its first or its last hinge held");
    assert_declined(sketched(&s, "ssssmM"), "analytic-6r", "the chain has 7");
    assert_declined(sketched(&s, "pp"), "analytic-3r", "every direction");
    assert_declined(sketched(&s, "mM"), "analytic-3r", "every direction");
    assert_declined(sketched(&s, "sp"), "analytic-6r", "only pose goals");
    sketched(&s, "spsmM")->joints[2].kind = IKB_SLIDER;
    assert_declined(&s, "analytic-6r", "no sliders ('j2' is one), only hinges");
    sketched(&s, "spsmM")->joints[2].leader = 1;
    assert_declined(&s, "analytic-6r", "no mimic joints ('j2' is one)");
    sketched(&s, "spsmM")->joints[2].stiffness = 1;
    assert_declined(&s, "analytic-6r", "'j2' may not move");
    sketched(&s, "sp")->goals[0].has_pole = true;
    assert_declined(&s, "analytic-3r", "no pole");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pattern_of_axes_is_solved),
        cmocka_unit_test(the_closed_forms_need_no_polish_on_exact_arms),
        cmocka_unit_test(the_list_is_complete_distinct_and_nearest_first),
        cmocka_unit_test(a_start_on_the_target_is_kept_with_its_whole_turns),
        cmocka_unit_test(a_preferred_value_chooses_the_branch),
        cmocka_unit_test(the_scale_of_the_rig_does_not_matter),
        cmocka_unit_test(rounded_right_angles_are_polished_away),
        cmocka_unit_test(an_answer_depends_on_its_own_problem_alone),
        cmocka_unit_test(another_arm_is_declined_with_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
