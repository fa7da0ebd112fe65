/* Single steps of pinv, svd-dls, sdls and halley, against other routes to the same numbers. */
#include <stdio.h>

#include "solvers/built.h"
#include "solvers/core/error.h"
#include "tests/arms/arms.h"

enum { COUNT = 19, MOST_VALUES = COUNT * SKETCH_VALUES };

/* An arm, trees with and without a mimic joint, and a leg with more rows than freedoms. */
enum { RIG_KINDS = 4 };

static trial trial_of_kind(int kind) {
    sketch s;
    sketch_begin(&s, 1e-13, 1e-13);
    if (kind == 0 || kind == 3) {
        sketch_pattern(&s, kind == 0 ? "ssssss" : "ss", 1, 1);
        s.goals[0].match = IKB_MATCH_POSE;
    } else {
        sketch_random(&s, (uint64_t)kind, kind, kind == 2);
    }
    return trial_create(&s, COUNT);
}

/* Both specs must have taken the pose to the same place after `steps`. */
static void assert_same_steps(const char *name, const char *options, const char *other, int steps) {
    static double expected[MOST_VALUES];
    for (int kind = 0; kind < RIG_KINDS; kind++) {
        trial many = trial_of_kind(kind);
        size_t values = COUNT * many.pose_size;
        many.batch.budget = steps;
        ikb_solver_config reference = ikb_default_solver_config();
        reference.spec = other;
        reference.isa = IKB_ISA_SCALAR;
        assert_true(trial_solve(&many, &reference));
        memcpy(expected, many.batch.answers, values * sizeof(double));
        assert_true(angles_apart(expected, many.starts, values) > 0.1);
        EACH_VARIANT(walk, name, options) {
            assert_for(walk, trial_solve(&many, &walk.config));
            assert_for(walk, angles_apart(expected, many.batch.answers, values) <
                                 (walk.config.precision == IKB_F32 ? 2e-3 : 1e-7));
        }
        trial_destroy(&many);
    }
}

#if BUILT_LAPACK
TEST(jacobi_gives_the_steps_that_lapack_gives) {
    static const char *const names[] = {"pinv", "svd-dls", "sdls"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char spec[64];
        (void)snprintf(spec, sizeof spec, "%s:keep-best=off,backend=lapack", names[i]);
        assert_same_steps(names[i], "keep-best=off", spec, 3);
        assert_same_steps(names[i], "keep-best=off,backend=lapack", spec, 3);
    }
}
#endif

TEST(svd_dls_with_even_damping_is_dls) {
    assert_same_steps("svd-dls", "region=0,lambda=0.1,max-step=0.5,max-error=0.5,keep-best=off",
                      "dls:lambda=0.1,max-step=0.5,max-error=0.5,keep-best=off", 3);
}

/* One hinge with a bone of 1 along x, and a target along the tip's tangent: J+ e is its distance.
 */
static void assert_first_step(const char *name, const char *options, double distance, double step) {
    sketch s;
    sketch_begin(&s, 1e-6, 1e-6);
    sketch_joint(&s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){0, 0, 1});
    sketch_joint(&s, IKB_FIXED, (vec3){1, 0, 0}, (vec3){0, 0, 1});
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial one = trial_create(&s, 1);
    vec3_write(one.targets->position, (vec3){1, distance, 0});
    one.batch.budget = 1;
    EACH_VARIANT(walk, name, options) {
        assert_for(walk, trial_solve(&one, &walk.config));
        assert_near(one.batch.answers[0], step, 1e-5);
    }
    trial_destroy(&one);
}

TEST(each_safeguard_of_pinv_can_be_turned_off) {
    assert_first_step("pinv", "textbook=on", 3, 3);
    assert_first_step("pinv", "textbook=on,max-step=2", 3, 2);
    assert_first_step("pinv", "max-error=0.25", 3, 0.25);
    assert_first_step("pinv", "max-error=0,max-step=0,keep-best=off", 3, 3);
}

/* Two hinges at (0, 0) and (1, 0) with the tip at (1, 1) have J = [-1 -1; 1 0], whose singular
 * values are the golden ratio g and its inverse. For the smaller, u = (1, g) / n and
 * v = (1, -g) / n with n = |(1, g)|. Then N = 1 and M = g (sqrt(2) + g) / n. */
TEST(sdls_caps_a_term_at_the_paper_s_bound) {
    sketch s;
    sketch_begin(&s, 1e-6, 1e-6);
    sketch_joint(&s, IKB_HINGE, (vec3){0, 0, 0}, (vec3){0, 0, 1});
    sketch_joint(&s, IKB_HINGE, (vec3){1, 0, 0}, (vec3){0, 0, 1});
    sketch_joint(&s, IKB_FIXED, (vec3){0, 1, 0}, (vec3){0, 0, 1});
    sketch_goal(&s, IKB_MATCH_POSITION);
    trial one = trial_create(&s, 1);
    double g = (1 + sqrt(5)) / 2;
    vec3_write(one.targets->position, (vec3){1 + 0.3, 1 + 0.3 * g, 0});
    one.batch.budget = 1;
    double cap = 0.5 * hypot(1, g) / (g * (sqrt(2) + g));
    EACH_VARIANT(walk, "sdls", "gamma=0.5,keep-best=off") {
        assert_for(walk, trial_solve(&one, &walk.config));
        assert_near(one.batch.answers[0], cap / g, 1e-5);
        assert_near(one.batch.answers[1], -cap, 1e-5);
    }
    trial_destroy(&one);
}

/* The error after one step towards a pose that is `share` of the way to a random one. */
static double error_after_a_step(trial *many, const variant_walk *walk, double share) {
    const ikb_rig *rig = ikb_task_rig(many->task);
    double sum = 0;
    for (size_t i = 0; i < COUNT; i++) {
        double *start = many->starts + i * many->pose_size;
        double away[SKETCH_VALUES];
        ikb_pose_random(start, rig, 7, i);
        ikb_pose_random(away, rig, 8, i);
        for (size_t k = 0; k < many->pose_size; k++) {
            start[k] += share * (away[k] - start[k]);
        }
        ikb_pose_clamp(start, rig);
    }
    many->batch.budget = 1;
    assert_for(*walk, trial_solve(many, &walk->config));
    for (size_t i = 0; i < COUNT; i++) {
        sum += log2(trial_position_error(many, i));
    }
    return sum / COUNT;
}

static void assert_order(const char *name, double order) {
    for (int kind = 0; kind < RIG_KINDS - 1; kind++) {
        trial many = trial_of_kind(kind);
        EACH_VARIANT(walk, name, "lambda=0,floor=1e-13,limits=clamp") {
            if (walk.config.precision == IKB_F64) {
                double coarse = error_after_a_step(&many, &walk, 2e-3);
                assert_near(coarse - error_after_a_step(&many, &walk, 1e-3), order, 0.15);
            }
        }
        trial_destroy(&many);
    }
}

TEST(halley_converges_at_third_order_where_newton_does_at_second) {
    assert_order("halley", 3);
    assert_order("lm", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
#if BUILT_LAPACK
        cmocka_unit_test(jacobi_gives_the_steps_that_lapack_gives),
#endif
        cmocka_unit_test(svd_dls_with_even_damping_is_dls),
        cmocka_unit_test(each_safeguard_of_pinv_can_be_turned_off),
        cmocka_unit_test(sdls_caps_a_term_at_the_paper_s_bound),
        cmocka_unit_test(halley_converges_at_third_order_where_newton_does_at_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
