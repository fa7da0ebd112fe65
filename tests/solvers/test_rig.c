/* Rigs, tasks and solver specs: what is accepted, and what is said about the rest. */
#include "solvers/core/options.h"
#include "solvers/core/registry.h"
#include "tests/solvers/fixtures.h"

static const vec3 Z = {0, 0, 1};

static void assert_rig_refused(sketch *s, const char *words) {
    ikb_rig *rig;
    assert_refused(ikb_rig_create(&rig, s->joints, s->count, &error), IKB_BAD_INPUT, words);
    sketch_begin(s, 0, 0);
    sketch_arm(s, 1);
}

TEST(a_malformed_joint_is_named_with_its_fault) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_arm(&s, 1);
    s.joints[2].lower = 3;
    assert_rig_refused(&s, "joint 'j2': its lower limit is above");
    s.joints[1].parent = 4;
    assert_rig_refused(&s, "joint 'j1': its parent");
    s.joints[3].origin.position[1] = NAN;
    assert_rig_refused(&s, "joint 'j3': its origin");
    s.joints[0].axis[2] = 0;
    assert_rig_refused(&s, "joint 'j0': its axis");
    s.joints[4].name = "j1";
    assert_rig_refused(&s, "two joints are named 'j1'");
    s.joints[1].leader = 2;
    s.joints[2].leader = 1;
    assert_rig_refused(&s, "cycle of mimic");
}

TEST(joints_from_a_release_with_fewer_fields_get_the_defaults) {
    size_t old_size = offsetof(ikb_joint, leader);
    _Alignas(ikb_joint) char packed[2 * sizeof(ikb_joint)];
    sketch s;
    sketch_begin(&s, 0, 0);
    for (size_t i = 0; i < 2; i++) {
        sketch_joint(&s, IKB_HINGE, Z, Z)->size = old_size;
        memcpy(packed + i * old_size, &s.joints[i], old_size);
    }
    ikb_rig *rig;
    assert_ok(ikb_rig_create(&rig, (const ikb_joint *)packed, 2, &error));
    assert_string_equal(ikb_rig_joint(rig, 1)->name, "j1");
    assert_int_equal(ikb_rig_joint(rig, 1)->leader, -1);
    ikb_rig_destroy(rig);
}

TEST(a_task_keeps_only_the_chain_and_measures_its_reach) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_balls(&s, (double[]){1, 2, 3, 4}, 4);
    sketch_goal(&s, IKB_MATCH_POSITION)->chain_length = 2;
    sketch_joint(&s, IKB_HINGE, Z, Z)->parent = 1;
    s.config.base = 0;
    ikb_task *task = sketch_task(&s);
    assert_int_equal(ikb_rig_joint_count(ikb_task_rig(task)), 4);
    assert_string_equal(ikb_rig_joint(ikb_task_rig(task), 0)->name, "j1");
    assert_false(ikb_task_joint_moves(task, 0));
    assert_true(ikb_task_joint_moves(task, 1));
    assert_near(ikb_task_reach(task), 7, 0);
    ikb_task_destroy(task);
}

TEST(a_tip_that_is_the_base_is_refused) {
    sketch s;
    sketch_begin(&s, 0, 0);
    sketch_arm(&s, 1);
    sketch_goal(&s, IKB_MATCH_POSE)->tip = 4;
    s.config.base = 4;
    ikb_rig *rig;
    ikb_task *task;
    assert_ok(ikb_rig_create(&rig, s.joints, s.count, &error));
    assert_refused(ikb_task_create(&task, rig, &s.config, &error), IKB_BAD_INPUT,
                   "its tip is the base");
    ikb_rig_destroy(rig);
}

TEST(clamping_wraps_a_full_turn_and_holds_a_cone) {
    sketch s;
    sketch_begin(&s, 0, 0);
    ikb_joint *hinge = sketch_joint(&s, IKB_HINGE, Z, Z);
    hinge->lower = 0;
    hinge->upper = 2 * PI;
    sketch_joint(&s, IKB_BALL, Z, Z)->swing = 0.5;
    ikb_rig *rig;
    assert_ok(ikb_rig_create(&rig, s.joints, s.count, &error));
    double pose[] = {-1, sin(0.6), 0, 0, cos(0.6)};
    ikb_pose_clamp(pose, rig);
    assert_near(pose[0], 2 * PI - 1, 1e-15);
    assert_near(pose[1], sin(0.25), 1e-11);
    ikb_rig_destroy(rig);
}

static ikb_status parse(ikb_options *options, const char *spec, ikb_error *error) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    const ikb_method *method;
    ikb_status status = registry_find(&method, &config, error);
    return status == IKB_OK ? options_parse(options, method, spec, error) : status;
}

TEST(a_spec_sets_options_of_every_kind) {
    ikb_options options;
    assert_ok(parse(&options, "lm:restarts=7,lambda=2.5e-1, limits=box,limbs=off", &error));
    assert_near(ikb_option_value(&options, "restarts"), 7, 0);
    assert_near(ikb_option_value(&options, "lambda"), 0.25, 0);
    assert_near(ikb_option_value(&options, "limits"), 2, 0);
    assert_near(ikb_option_value(&options, "limbs"), 0, 0);
    assert_false(ikb_option_given(&options, "iterations"));
}

TEST(a_bad_spec_gets_the_cause_and_the_nearest_name) {
    static const char *const cases[][2] = {
        {"farbik", "did you mean 'fabrik'"},    {"lm:lamda=1", "did you mean 'lambda'"},
        {"lm:restarts=1.5", "whole number"},    {"lm:lambda=nan", "number from"},
        {"lm:limits=none", "clamp|drop|box"},   {"lm:lambda", "needs a value"},
        {"lm:lambda=1,lambda=2", "given twice"}};
    for (size_t i = 0; i < sizeof cases / sizeof cases[0]; i++) {
        ikb_options options;
        assert_refused(parse(&options, cases[i][0], &error), IKB_BAD_INPUT, cases[i][1]);
    }
}

TEST(an_instruction_set_that_cannot_run_here_is_a_clear_error) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = "lm";
    const ikb_method *method;
    int refused = 0;
    for (config.isa = IKB_ISA_SCALAR; ikb_isa_name(config.isa); config.isa++) {
        if (!ikb_isa_available(config.isa)) {
            assert_refused(registry_find(&method, &config, &error), IKB_BAD_INPUT,
                           ikb_isa_name(config.isa));
            refused++;
        }
    }
    assert_true(refused > 0); /* no CPU has both NEON and SSE2 */
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_malformed_joint_is_named_with_its_fault),
        cmocka_unit_test(joints_from_a_release_with_fewer_fields_get_the_defaults),
        cmocka_unit_test(a_task_keeps_only_the_chain_and_measures_its_reach),
        cmocka_unit_test(a_tip_that_is_the_base_is_refused),
        cmocka_unit_test(clamping_wraps_a_full_turn_and_holds_a_cone),
        cmocka_unit_test(a_spec_sets_options_of_every_kind),
        cmocka_unit_test(a_bad_spec_gets_the_cause_and_the_nearest_name),
        cmocka_unit_test(an_instruction_set_that_cannot_run_here_is_a_clear_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
