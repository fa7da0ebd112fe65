/* What the library adds around a method that runs one search, seen through a scripted method. */
#include "tests/judge/workshop.h"

#include <ikbench/plugin.h>

enum { MOST_SEARCHES = 64, SEARCH_COST = 10 };

/* The method gives back its start, or else each of `answers` in turn as the first joint's value. */
static struct script {
    const double *answers;
    bool claims;
    int searches;
    double starts[MOST_SEARCHES][2];
    int32_t allowances[MOST_SEARCHES];
    size_t pose_size;
} script;

static void scripted_search(void *state, const ikb_problem *problem, double *answer,
                            ikb_result *result) {
    (void)state;
    assert_in_range(script.searches, 0, MOST_SEARCHES - 1);
    memcpy(script.starts[script.searches], problem->start, script.pose_size * sizeof(double));
    memcpy(answer, problem->start, script.pose_size * sizeof(double));
    answer[0] = script.answers ? script.answers[script.searches] : answer[0];
    script.allowances[script.searches++] = problem->iterations;
    result->iterations = problem->iterations < SEARCH_COST ? problem->iterations : SEARCH_COST;
    result->solved = script.claims;
}

/* Solves the workshop's problem in place. */
static ikb_result solve(workshop *w, const char *spec, int32_t budget, uint64_t id) {
    static const ikb_method method = {.size = sizeof method,
                                      .name = "scripted",
                                      .flags = IKB_METHOD_ITERATIVE,
                                      .solve_one = scripted_search};
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    config.methods = (const ikb_method *const[]){&method};
    config.method_count = 1;
    ikb_solver *solver;
    assert_ok(ikb_solver_create(&solver, w->task, &config, &error));
    ikb_result result;
    ikb_batch batch = ikb_default_batch();
    batch.count = 1;
    batch.starts = batch.answers = w->pose;
    batch.targets = w->targets;
    batch.results = &result;
    batch.budget = budget;
    batch.first_id = id;
    script.searches = 0;
    script.pose_size = (size_t)ikb_rig_pose_size(w->rig);
    ikb_solve(solver, &batch);
    ikb_solver_destroy(solver);
    return result;
}

/* Each limb is one hinge within [-1, 1]. The first must reach 0.5, and any other is solved at 0. */
static workshop *limbs(int count) {
    workshop *w = begin();
    for (int i = 0; i < count; i++) {
        limit(add_joint(w, IKB_HINGE, NOWHERE, Z), -1, 1)->parent = -1;
        add_goal(w, X, IKB_MATCH_POSITION);
    }
    finish(w);
    w->pose[0] = 0.5;
    target_the_pose(w);
    w->pose[0] = 0;
    script = (struct script){0};
    return w;
}

TEST(the_closest_of_the_failed_searches_is_kept) {
    workshop *w = limbs(1);
    script.answers = (const double[]){NAN, -0.5, 0.4, NAN, 0.9};
    ikb_result result = solve(w, "scripted:restarts=4", -1, 0);
    assert_near(w->pose[0], 0.4, 0);
    assert_int_equal(result.searches, 5);
    assert_int_equal(result.iterations, 5 * SEARCH_COST);
    assert_false(result.solved);
    end(w);
}

TEST(a_claim_outside_the_limits_restarts_but_a_lone_search_is_left_as_it_is) {
    workshop *w = limbs(1);
    script.claims = true;
    script.answers = (const double[]){0.5 + 2 * PI, 0.5};
    assert_true(solve(w, "scripted", -1, 0).solved);
    assert_outcome(w, "invalid");
    w->pose[0] = 0;
    assert_int_equal(solve(w, "scripted:restarts=9", -1, 0).searches, 2);
    assert_outcome(w, "solved");
    end(w);
}

TEST(a_budget_is_shared_by_all_the_searches) {
    workshop *w = limbs(1);
    ikb_result result = solve(w, "scripted:restarts=9,iterations=20", 25, 0);
    assert_int_equal(result.iterations, 25);
    assert_int_equal(result.searches, 3);
    assert_memory_equal(script.allowances, ((const int32_t[]){20, 15, 5}), 3 * sizeof(int32_t));
    end(w);
}

TEST(starts_depend_on_the_problem_alone) {
    double second_starts[3];
    for (int i = 0; i < 3; i++) {
        workshop *w = limbs(1);
        solve(w, "scripted:restarts=1", -1, (uint64_t)i % 2);
        assert_near(script.starts[0][0], 0, 0);
        second_starts[i] = script.starts[1][0];
        end(w);
    }
    assert_near(second_starts[0], second_starts[2], 0);
    assert_true(second_starts[0] != second_starts[1]);
}

TEST(low_discrepancy_starts_leave_no_gap) {
    workshop *w = limbs(1);
    solve(w, "scripted:restarts=20,restart=low-discrepancy", -1, 0);
    unsigned tenths = 0;
    for (int i = 1; i <= 20; i++) {
        tenths |= 1U << (int)(5 * (script.starts[i][0] + 1));
    }
    assert_int_equal(tenths, 0x3ff);
    end(w);
}

TEST(a_table_starts_even_the_first_search_near_the_target) {
    workshop *w = limbs(1);
    solve(w, "scripted:restart=table", -1, 0);
    assert_near(script.starts[0][0], 0.5, 0.05);
    end(w);
}

TEST(a_limb_that_succeeded_keeps_its_pose_unless_asked) {
    for (int whole = 0; whole < 2; whole++) {
        workshop *w = limbs(2);
        solve(w, whole ? "scripted:restarts=1,limbs=off" : "scripted:restarts=1", -1, 0);
        assert_true(script.starts[1][0] != 0);
        assert_int_equal(script.starts[1][1] != 0, whole);
        end(w);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_closest_of_the_failed_searches_is_kept),
        cmocka_unit_test(a_claim_outside_the_limits_restarts_but_a_lone_search_is_left_as_it_is),
        cmocka_unit_test(a_budget_is_shared_by_all_the_searches),
        cmocka_unit_test(starts_depend_on_the_problem_alone),
        cmocka_unit_test(low_discrepancy_starts_leave_no_gap),
        cmocka_unit_test(a_table_starts_even_the_first_search_near_the_target),
        cmocka_unit_test(a_limb_that_succeeded_keeps_its_pose_unless_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
