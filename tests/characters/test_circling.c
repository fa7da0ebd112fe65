/* A warm-started target circles 100 times, in every precision and instruction set. */
#include "bench/execute/executor.h"
#include "tests/characters/scenes.h"

/* Gives the drift in degrees. */
static double circle(scene *self, const char *spec, ikb_isa isa, ikb_precision precision) {
    variant solver = {.solver = spec, .isa = isa, .precision = precision, .threads = 1};
    size_t count = self->set.count;
    executor here;
    judged_answers answers = {0};
    assert_ok(executor_create(&here, self->from, count, &solver, &error));
    assert_ok(execute(&answers, &here, &solver, &self->set, JUDGE_ERRORS, &error));
    size_t solved = 0;
    for (size_t row = 0; row < count; row++) {
        assert_int_not_equal(answers.verdicts[row].outcome, OUTCOME_INVALID);
        solved += answers.verdicts[row].outcome == OUTCOME_SOLVED;
    }
    if (solved < count * 99 / 100) {
        fail_test("%s, %s: solved %zu of %zu", spec, ikb_isa_name(isa), solved, count);
    }
    double drift = figure_of(self, answers.poses, "twist_drift");
    arena_free(answers.memory);
    executor_destroy(&here);
    return drift;
}

static void assert_drift(const char *spec, double least, double most) {
    scene self = scene_named("twist-circle", 1);
    for (ikb_isa isa = IKB_ISA_SCALAR; ikb_isa_name(isa); isa++) {
        for (int precision = IKB_F64; precision <= IKB_F32 && ikb_isa_available(isa); precision++) {
            double drift = circle(&self, spec, isa, (ikb_precision)precision);
            if (!(drift >= least && drift <= most)) {
                fail_test("%s, %s: a drift of %g degrees", spec, ikb_isa_name(isa), drift);
            }
        }
    }
    scene_free(&self);
}

TEST(the_target_comes_back_100_times) {
    scene self = scene_named("twist-circle", 1);
    int returns = 0;
    for (size_t row = 1; row < self.set.count; row++) {
        returns += vec3_distance(vec3_read(target_of(&self, row, 0)->position),
                                 vec3_read(target_of(&self, 0, 0)->position)) < 1e-9;
    }
    assert_int_equal(returns, 100);
    scene_free(&self);
}

TEST(two_bone_does_not_drift) {
    assert_drift("two-bone", 0, 0.01);
}

/* Each takes the shortest way from the frame before, and so gains twist with every lap. */
TEST(the_drift_of_iterative_solvers_is_measured) {
    const char *const specs[] = {"ccd", "fabrik", "jt", "dls", "lm", "pbik"};
    for (size_t i = 0; i < COUNT_OF(specs); i++) {
        assert_drift(specs[i], 1, 36000);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_target_comes_back_100_times),
        cmocka_unit_test(two_bone_does_not_drift),
        cmocka_unit_test(the_drift_of_iterative_solvers_is_measured)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
