/* The judge and the labels on random tasks with every kind of goal. */
#include "bench/judge/descent.h"
#include "bench/judge/judge.h"
#include "bench/judge/reach_proof.h"
#include "scenarios/loader/labels.h"
#include "solvers/core/error.h"
#include "solvers/core/miss.h"
#include "tests/solvers/random_tasks.h"

enum { TASKS = 400, PROBLEMS = 3, PROVED_TASKS = 25, MOST_FREEDOMS = 6 * SKETCH_JOINTS };

/* One problem, with the judge's own parts. */
typedef struct sample {
    const ikb_task *task;
    const double *start, *witness;
    const ikb_target *targets;
    descent *descent;
} sample;

typedef void sample_check(const sample *each, void *context);

static void visit_samples(uint64_t tasks, unsigned extras, sample_check *check, void *context) {
    for (uint64_t number = 0; number < tasks; number++) {
        random_task made = random_task_create(number, PROBLEMS, extras);
        const trial *t = &made.trial;
        arena memory = {0};
        model of;
        descent down;
        assert_true(model_init(&of, t->task, &memory) && descent_init(&down, &of, &memory));
        for (size_t i = 0; i < PROBLEMS; i++) {
            check(&(sample){t->task, t->starts + i * t->pose_size,
                            made.witnesses + i * t->pose_size, t->targets + i * t->goal_count,
                            &down},
                  context);
        }
        arena_free(memory);
        random_task_destroy(&made);
    }
}

static posture *evaluate_start(const sample *each) {
    posture *here = &each->descent->here;
    assert_true(posture_read(here, each->start));
    posture_evaluate(here, each->targets);
    return here;
}

static void compare_errors(const sample *each, void *context) {
    (void)context;
    const posture *here = evaluate_start(each);
    ikb_transform frames[TASK_JOINTS];
    ikb_forward_kinematics(frames, ikb_task_rig(each->task), each->start);
    for (int g = 0; g < here->model->goal_count; g++) {
        const ikb_goal *goal = ikb_task_goal(each->task, g);
        goal_miss off = miss_of(goal, &each->targets[g], goal_tip_frame(goal, frames));
        assert_near(here->goals[g].distance, off.distance / ikb_task_reach(each->task), 1e-9);
        assert_near(here->goals[g].angle, off.angle, 1e-9);
    }
}

TEST(the_judges_errors_are_the_librarys) {
    visit_samples(TASKS, WITH_EVERYTHING, compare_errors, NULL);
}

static double merit_after(const sample *each, const double *steps, double factor) {
    posture *trial_posture = &each->descent->trial;
    posture_step(trial_posture, &each->descent->here, steps, factor, PASS_LIMITS);
    posture_evaluate(trial_posture, each->targets);
    return trial_posture->merit;
}

static void compare_slopes(const sample *each, void *context) {
    const double step = 1e-6;
    posture *here = evaluate_start(each);
    posture_linearise(here);
    double steps[MOST_FREEDOMS];
    double slope = 0;
    for (int i = 0; i < here->model->freedom_count; i++) {
        const freedom *own = &here->model->freedoms[i];
        steps[i] = own->ratio * sin(1.0 + own->driver);
        slope += here->slopes[i] * steps[i];
    }
    double change = merit_after(each, steps, step) - merit_after(each, steps, -step);
    assert_near(change / (2 * step), slope, 1e-4 * (1 + fabs(slope) + here->merit));
    *(int *)context += fabs(slope) > 0.01;
}

TEST(the_judges_slopes_are_those_of_its_merit) {
    int steep = 0;
    visit_samples(TASKS, WITH_EVERYTHING, compare_slopes, &steep);
    assert_true(steep > TASKS);
}

static void descend_from_near_witness(const sample *each, void *context) {
    descent *down = each->descent;
    double steps[MOST_FREEDOMS];
    assert_true(posture_read(&down->trial, each->witness));
    for (int i = 0; i < down->here.model->freedom_count; i++) {
        const freedom *own = &down->here.model->freedoms[i];
        steps[i] = own->ratio * sin(1.0 + own->driver);
    }
    posture_step(&down->here, &down->trial, steps, 0.01, STOP_AT_LIMITS);
    weights_from_goals(down->weights, down->here.model);
    *(int *)context += descent_run(down, each->targets, CAREFUL_DESCENT) != DESCENT_SOLVED;
}

/* A few witnesses are singular, and have another minimum close by. */
TEST(the_descent_returns_to_a_solution_from_nearby) {
    const unsigned kinds[] = {0, WITH_AXES, WITH_RANGES, WITH_RELATIVE_GOALS, WITH_EVERYTHING};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        int lost = 0;
        visit_samples(TASKS, kinds[i], descend_from_near_witness, &lost);
        print_message("extras %u: %d of %d descents fell short\n", kinds[i], lost,
                      TASKS * PROBLEMS);
        assert_true(100 * lost <= TASKS * PROBLEMS);
    }
}

static void check_label(const sample *each, void *context) {
    (void)context;
    labeller geometry = {0};
    assert_ok(labeller_create(&geometry, each->task, &error));
    labeller_set_start(&geometry, each->start);
    target_label label = labeller_label(&geometry, each->targets);
    labeller_free(&geometry);
    assert_int_not_equal(label.reach, REACH_UNREACHABLE);
    assert_true(label.least_error <= ikb_task_settings(each->task)->position_tolerance);
}

static void try_to_disprove(const sample *each, void *context) {
    assert_false(reach_disprove(&each->descent->trial, each->start, each->targets));
    ikb_target turned[SKETCH_GOALS];
    memcpy(turned, each->targets, (size_t)each->descent->here.model->goal_count * sizeof *turned);
    quat_write(turned->rotation, quat_mul(quat_read(turned->rotation), (quat){0.6, 0.48, 0.64, 0}));
    *(int *)context += reach_disprove(&each->descent->trial, each->start, turned);
}

TEST(no_target_that_a_pose_meets_is_proved_unreachable_though_others_are) {
    const unsigned kinds[] = {WITH_AXES, WITH_RANGES, WITH_EVERYTHING};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        int disproved = 0;
        visit_samples(TASKS, kinds[i], check_label, NULL);
        visit_samples(PROVED_TASKS, kinds[i], try_to_disprove, &disproved);
        assert_true(disproved > 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_judges_errors_are_the_librarys),
        cmocka_unit_test(the_judges_slopes_are_those_of_its_merit),
        cmocka_unit_test(the_descent_returns_to_a_solution_from_nearby),
        cmocka_unit_test(no_target_that_a_pose_meets_is_proved_unreachable_though_others_are),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
