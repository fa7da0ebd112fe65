/* Check and restart, and the collision term. Every claim is held to the exact clearance. */
#include "tests/solvers/collision_fixtures.h"

enum { COUNT = 37, OWN = 6, ARM_JOINTS = 6 };

/* An arm whose problems each have a known answer, with obstacles at a gap from it. */
typedef struct cramped {
    trial trial;
    ikb_shape obstacles[COUNT][OWN];
} cramped;

static void dress_arm(outfit *worn, sketch *arm) {
    outfit_begin(worn, arm);
    outfit_add(worn, -1, sphere_at(vec3_read(arm->joints[0].origin.position), 0.05));
    for (int joint = 1; joint <= 2; joint++) {
        vec3 bone = vec3_read(arm->joints[joint + 1].origin.position);
        ikb_shape capsule = sphere_at(vec3_scale(bone, 0.6), 0.03);
        capsule.kind = IKB_CAPSULE;
        capsule.half[2] = vec3_length(bone) / 4;
        quat_write(capsule.frame.rotation, quat_between((vec3){0, 0, 1}, vec3_unit(bone)));
        outfit_add(worn, joint, capsule);
    }
    outfit_add(worn, 4, sphere_at((vec3){0, 0, 0}, 0.04));
    worn->collisions.problem_obstacles = OWN;
}

static void hem_in(cramped *self, size_t problem, double gap) {
    const ikb_task *task = self->trial.task;
    double pose[SKETCH_VALUES];
    ikb_transform links[SKETCH_JOINTS];
    ikb_pose_random(pose, ikb_task_rig(task), 7, problem);
    ikb_forward_kinematics(links, ikb_task_rig(task), pose);
    random_stream stream = random_start(11, problem);
    for (int i = 0; i < OWN; i++) {
        vec3 away = vec3_scale(vec3_unit(random_point(&stream, 1)), 0.4);
        ikb_shape alone[OWN] = {sphere_at(vec3_add(vec3_read(links[2 + i % 2].position), away), 0)};
        alone->radius = exact_clearance(task, pose, alone) - gap;
        alone->kind = alone->radius > 0 ? IKB_SPHERE : IKB_NO_SHAPE;
        self->obstacles[problem][i] = *alone;
    }
}

static void cramp(cramped *self, ikb_match match, double gap, double height) {
    sketch arm;
    outfit worn;
    sketch_begin(&arm, 1e-3, 1e-3);
    sketch_arm(&arm, 1);
    arm.joints[0].origin.position[2] += height;
    sketch_goal(&arm, match);
    dress_arm(&worn, &arm);
    self->trial = trial_create(&arm, COUNT);
    self->trial.batch.obstacles = self->obstacles[0];
    for (size_t i = 0; i < COUNT; i++) {
        hem_in(self, i, gap);
    }
}

static double answer_clearance(const cramped *self, size_t problem) {
    return exact_clearance(self->trial.task, trial_answer(&self->trial, problem),
                           self->obstacles[problem]);
}

/* Fails the test if any claim is false. */
static int count_claims(const cramped *self, const char *spec) {
    int claims = 0;
    for (size_t i = 0; i < COUNT; i++) {
        if (self->trial.batch.results[i].solved &&
            !(trial_solved(&self->trial, i) && answer_clearance(self, i) >= 0)) {
            fail_test("%s falsely claims problem %zu", spec, i);
        }
        claims += self->trial.batch.results[i].solved;
    }
    return claims;
}

static int solve_with(cramped *self, ikb_solver_config config, const char *spec) {
    config.spec = spec;
    assert_true(trial_solve(&self->trial, &config));
    return count_claims(self, spec);
}

TEST(every_solver_claims_only_free_answers_and_gains_by_restarts) {
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.1, 0);
    c.trial.declined_by = "analytic-7r composed";
    EACH_ITERATIVE(walk, "restarts=6,iterations=40") {
        if (!trial_solve(&c.trial, &walk.config)) {
            continue;
        }
        int restarted = 0;
        for (const ikb_result *each = c.trial.batch.results; each < c.trial.batch.results + COUNT;
             each++) {
            restarted += each->solved && each->searches > 1;
            assert_for(walk, each->searches <= 7);
        }
        assert_for(walk, restarted > 0 && count_claims(&c, walk.spec) >= restarted);
    }
    trial_destroy(&c.trial);
}

TEST(the_term_solves_what_filtering_does_not) {
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.002, 0);
    EACH_VARIANT(walk, "lm", "") {
        assert_for(walk, solve_with(&c, walk.config, "lm:restarts=10,avoid=off") < COUNT / 2);
        assert_for(walk, solve_with(&c, walk.config, "lm:restarts=10,textbook=on") < COUNT / 2);
        assert_for(walk, solve_with(&c, walk.config, "lm:restarts=10") > COUNT * 3 / 4);
        assert_for(walk, solve_with(&c, walk.config, "lm:restarts=15,race=on") > COUNT * 3 / 4);
        assert_for(walk, solve_with(&c, walk.config, "dls:restarts=10") > COUNT * 3 / 4);
        assert_for(walk, solve_with(&c, walk.config, "auto") == COUNT);
    }
    trial_destroy(&c.trial);
}

TEST(auto_pushes_rather_than_jumps_when_the_start_is_near) {
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.002, 0);
    for (size_t i = 0; i < COUNT; i++) {
        ikb_pose_random(c.trial.starts + i * ARM_JOINTS, ikb_task_rig(c.trial.task), 7, i);
        c.trial.starts[i * ARM_JOINTS + 4] += 0.2;
    }
    ikb_solver_config config = ikb_default_solver_config();
    assert_true(solve_with(&c, config, "lm:avoid=off") < COUNT * 2 / 3);
    assert_int_equal(solve_with(&c, config, "auto"), COUNT);
    int restarted = 0;
    for (size_t i = 0; i < COUNT; i++) {
        restarted += c.trial.batch.results[i].searches > 1;
    }
    assert_in_range(restarted, 0, COUNT / 10);
    trial_destroy(&c.trial);
}

/* Two limbs side by side meet their goals from the start, with their elbows overlapping. */
TEST(the_term_parts_two_limbs_without_a_restart) {
    sketch tree;
    outfit worn;
    sketch_begin(&tree, 1e-4, 0);
    outfit_begin(&worn, &tree);
    for (int side = -1; side <= 1; side += 2) {
        sketch_joint(&tree, IKB_BALL, (vec3){0, 0.05 * side, 0}, (vec3){1, 0, 0})->parent = -1;
        sketch_joint(&tree, IKB_BALL, (vec3){1, 0, 0.01 * side}, (vec3){1, 0, 0});
        outfit_add(&worn, tree.count - 1, sphere_at((vec3){0, 0, 0}, 0.2));
        sketch_joint(&tree, IKB_FIXED, (vec3){0, 0, 1}, (vec3){1, 0, 0});
        sketch_goal(&tree, IKB_MATCH_POSITION);
    }
    worn.collisions.self = true;
    trial t = trial_create(&tree, 1);
    vec3_write(t.targets[0].position, (vec3){1, -0.05, 1});
    vec3_write(t.targets[1].position, (vec3){1, 0.05, 1});
    EACH_VARIANT(walk, "lm", "avoid=off") {
        trial_solve(&t, &walk.config);
        assert_for(walk, trial_solved(&t, 0) && !t.batch.results->solved);
        walk.config.spec = "lm";
        trial_solve(&t, &walk.config);
        assert_for(walk, trial_solved(&t, 0) && t.batch.results->solved);
        assert_for(walk, exact_clearance(t.task, t.batch.answers, NULL) >= 0);
    }
    trial_destroy(&t);
}

TEST(an_answer_does_not_depend_on_its_batch_and_keeps_to_the_budget) {
    static const char *const specs[] = {"auto", "lm:restarts=20", "lm:restarts=20,avoid=off",
                                        "ccd:restarts=4,restart=table,table=64"};
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.02, 0);
    EACH_VARIANT(walk, "lm", "") {
        for (size_t turn = 0; turn < 2 * sizeof specs / sizeof *specs; turn++) {
            walk.config.spec = specs[turn / 2];
            c.trial.batch.budget = turn % 2 ? 25 : -1;
            ikb_solver *solver = trial_solver(&c.trial, &walk.config);
            assert_ok(ikb_solve_checked(solver, &c.trial.batch, &error));
            for (size_t i = 0; i < COUNT; i++) {
                double pose[ARM_JOINTS];
                ikb_result result;
                ikb_batch one = ikb_default_batch();
                ikb_batch_slice(&one, &c.trial.batch, c.trial.task, i, 1);
                one.starts = one.answers = memcpy(pose, one.starts, sizeof pose);
                one.results = &result;
                ikb_solve(solver, &one);
                assert_memory_equal(pose, trial_answer(&c.trial, i), sizeof pose);
                assert_memory_equal(&result, &c.trial.batch.results[i], sizeof result);
                assert_true(one.budget < 0 || result.iterations <= one.budget);
            }
            ikb_solver_destroy(solver);
        }
    }
    trial_destroy(&c.trial);
}

TEST(a_rig_far_from_the_origin_keeps_its_obstacles_in_place) {
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.05, 5000);
    ikb_solver_config config = ikb_default_solver_config();
    config.precision = IKB_F32;
    assert_int_equal(solve_with(&c, config, "auto"), COUNT);
    assert_true(solve_with(&c, config, "lm:restarts=30") > COUNT * 3 / 4);
    assert_true(solve_with(&c, config, "pbik:restarts=30,root=pinned") > COUNT / 4);
    trial_destroy(&c.trial);
}

TEST(a_closed_form_takes_and_lists_only_free_branches) {
    cramped c;
    cramp(&c, IKB_MATCH_POSE, 0.01, 0);
    double lists[COUNT][2][ARM_JOINTS];
    int32_t counts[COUNT];
    EACH_VARIANT(walk, "analytic-6r", "") {
        assert_for(walk, solve_with(&c, walk.config, walk.spec) == COUNT);
        trial listing = c.trial;
        listing.batch.solutions = lists[0][0];
        listing.batch.solution_counts = counts;
        listing.batch.most_solutions = walk.config.most_solutions = 2;
        trial_solve(&listing, &walk.config);
        for (size_t i = 0; i < COUNT; i++) {
            assert_for(walk, counts[i] > 0);
            for (int k = 0; k < counts[i]; k++) {
                assert_for(walk, exact_clearance(c.trial.task, lists[i][k], c.obstacles[i]) >= 0);
            }
        }
    }
    trial_destroy(&c.trial);
}

/* A plugin that knows nothing of collisions: it claims its start, after three iterations. */
static int searches_made;

static void claim_start(void *state, const ikb_problem *problem, double *answer,
                        ikb_result *result) {
    (void)state;
    memmove(answer, problem->start, ARM_JOINTS * sizeof *answer);
    *result = (ikb_result){problem->iterations < 3 ? problem->iterations : 3, 1, 1};
    searches_made++;
}

static void claim_starts(void *state, const ikb_batch *batch) {
    for (size_t i = 0; i < batch->count; i++) {
        ikb_problem problem = {.start = batch->starts + i * ARM_JOINTS,
                               .iterations = batch->budget < 0 ? 3 : batch->budget};
        claim_start(state, &problem, batch->answers + i * ARM_JOINTS, &batch->results[i]);
    }
}

static int count_searches(cramped *self, const ikb_method *method, const char *spec, int budget) {
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    config.methods = &method;
    config.method_count = 1;
    self->trial.batch.budget = budget;
    searches_made = 0;
    trial_solve(&self->trial, &config);
    assert_false(self->trial.batch.results->solved);
    assert_int_equal(self->trial.batch.results->searches, searches_made);
    return searches_made;
}

TEST(a_released_plugin_is_restarted_as_often_as_its_options_and_the_budget_allow) {
    static const ikb_option options[] = {{"restarts", IKB_OPTION_INTEGER, 0, 0, 100}, {0}};
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.1, 0);
    c.trial.batch.count = 1;
    c.obstacles[0][0] = sphere_at((vec3){0, 0, 0}, 10);
    ikb_method singly = {.size = offsetof(ikb_method, takes),
                         .name = "old",
                         .flags = IKB_METHOD_ITERATIVE,
                         .solve_one = claim_start};
    ikb_method batched = singly;
    batched.solve_one = NULL;
    batched.solve_batch = claim_starts;
    assert_int_equal(count_searches(&c, &batched, "old", -1), 33);
    batched.options = options;
    for (int way = 0; way < 2; way++) {
        const ikb_method *method = way ? &batched : &singly;
        assert_int_equal(count_searches(&c, method, "old", -1), 1);
        assert_int_equal(count_searches(&c, method, "old:restarts=5", -1), 6);
        assert_int_equal(count_searches(&c, method, "old:restarts=5", 7), 3);
        assert_int_equal(c.trial.batch.results->iterations, 7);
    }
    trial_destroy(&c.trial);
}

TEST(a_blend_that_meets_its_goal_and_collides_is_no_claim) {
    cramped c;
    cramp(&c, IKB_MATCH_POSITION, 0.01, 0);
    ikb_solver_config config = ikb_default_solver_config();
    int free_answers = solve_with(&c, config, "lm:avoid=off");
    double blind[COUNT][ARM_JOINTS];
    const double blends[COUNT] = {0};
    c.trial.batch.fk_poses = memcpy(blind, c.trial.batch.answers, sizeof blind);
    c.trial.batch.blends = blends;
    assert_true(trial_solved_count(&c.trial) > (size_t)free_answers);
    assert_int_equal(solve_with(&c, config, "auto"), free_answers);
    trial_destroy(&c.trial);
}

TEST(a_batch_without_its_obstacles_is_refused) {
    cramped c;
    cramp(&c, IKB_MATCH_POSE, 0.1, 0);
    ikb_solver_config config = ikb_default_solver_config();
    ikb_solver *solver = trial_solver(&c.trial, &config);
    c.obstacles[3][1].kind = 9;
    assert_refused(ikb_solve_checked(solver, &c.trial.batch, &error), IKB_BAD_INPUT,
                   "obstacle 1 of problem 3: its kind is unknown");
    c.trial.batch.obstacles = NULL;
    assert_refused(ikb_solve_checked(solver, &c.trial.batch, &error), IKB_BAD_INPUT,
                   "none are given");
    int count;
    assert_refused(ikb_solve_all(solver, c.trial.starts, c.trial.targets, c.trial.batch.answers, 8,
                                 &count, &error),
                   IKB_BAD_INPUT, "none are given");
    ikb_solve(solver, &c.trial.batch);
    assert_int_equal(count_claims(&c, "auto"), 0);
    ikb_solver_destroy(solver);
    trial_destroy(&c.trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solver_claims_only_free_answers_and_gains_by_restarts),
        cmocka_unit_test(the_term_solves_what_filtering_does_not),
        cmocka_unit_test(auto_pushes_rather_than_jumps_when_the_start_is_near),
        cmocka_unit_test(the_term_parts_two_limbs_without_a_restart),
        cmocka_unit_test(an_answer_does_not_depend_on_its_batch_and_keeps_to_the_budget),
        cmocka_unit_test(a_rig_far_from_the_origin_keeps_its_obstacles_in_place),
        cmocka_unit_test(a_closed_form_takes_and_lists_only_free_branches),
        cmocka_unit_test(
            a_released_plugin_is_restarted_as_often_as_its_options_and_the_budget_allow),
        cmocka_unit_test(a_blend_that_meets_its_goal_and_collides_is_no_claim),
        cmocka_unit_test(a_batch_without_its_obstacles_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
