/* `auto` on random tasks whose targets are known to be reachable, in each variant by turns.
 * IKBENCH_TEST_TASKS sets how many tasks there are, and IKBENCH_TEST_FIRST_TASK where they begin.
 */
#include <stdio.h>
#include <stdlib.h>

#include "bench/judge/judge.h"
#include "solvers/core/error.h"
#include "solvers/core/joint.h"
#include "tests/solvers/random_tasks.h"

enum { USUAL_TASKS = 400, TASKS_OF_A_KIND = 100, PROBLEMS = 25, MOST_VARIANTS = 16 };

typedef struct tally {
    size_t problems, solved, wrong_claims;
} tally;

static bool is_followed(const ikb_rig *rig, int joint) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        if (ikb_rig_joint(rig, i)->leader == joint) {
            return true;
        }
    }
    return false;
}

/* Held joints keep every bit, and no hinge would be nearer to its start after a whole turn. */
static bool stays_near_start(const ikb_task *task, const double *start, const double *answer) {
    const ikb_rig *rig = ikb_task_rig(task);
    bool stays = true;
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        int at = ikb_rig_pose_offset(rig, i);
        if (at >= 0 && !ikb_task_joint_moves(task, i)) {
            stays &= memcmp(start + at, answer + at,
                            (size_t)joint_value_count(joint) * sizeof *start) == 0;
        } else if (at >= 0 && joint->kind == IKB_HINGE && !is_followed(rig, i)) {
            double turned = answer[at] + copysign(2 * PI, start[at] - answer[at]);
            stays &= fabs(answer[at] - start[at]) < PI + 1e-3 || turned < joint->lower + 1e-3 ||
                     turned > joint->upper - 1e-3;
        }
    }
    return stays;
}

/* The last problem again: alone, and in place. */
static bool is_repeated_alone(const trial *all, const ikb_solver_config *config) {
    size_t last = all->batch.count - 1;
    double pose[SKETCH_VALUES];
    ikb_result result;
    trial one = *all;
    ikb_batch_slice(&one.batch, &all->batch, all->task, last, 1);
    one.batch.starts = one.batch.answers =
        memcpy(pose, one.batch.starts, all->pose_size * sizeof *pose);
    one.batch.results = &result;
    return trial_solve(&one, config) &&
           memcmp(pose, trial_answer(all, last), all->pose_size * sizeof *pose) == 0;
}

static void judge_task(tally *sum, const random_task *made, const variant_walk *variant,
                       size_t number) {
    const trial *t = &made->trial;
    judge *referee;
    assert_ok(judge_create(&referee, t->task, &error));
    size_t solved = 0;
    for (size_t i = 0; i < PROBLEMS; i++) {
        const double *start = t->starts + i * t->pose_size;
        const ikb_target *targets = t->targets + i * t->goal_count;
        assert_true(
            judge_measure_from(referee, start, targets, made->witnesses + i * t->pose_size).solved);
        measurement found = judge_measure_from(referee, start, targets, trial_answer(t, i));
        if (!found.valid || !stays_near_start(t->task, start, trial_answer(t, i))) {
            random_task_print(made);
            fail_test("task %zu, problem %zu: %s", number, i,
                      found.valid ? "it strays from its start" : "invalid");
        }
        if (!found.solved) {
            const ikb_task_config *within = ikb_task_settings(t->task);
            printf("problem %zu is off by %.4g and %.4g tolerances\n", i,
                   found.position_error / within->position_tolerance,
                   found.rotation_error / within->rotation_tolerance);
        }
        solved += found.solved;
        sum->wrong_claims += !found.solved && t->batch.results[i].solved;
    }
    if (solved < PROBLEMS) {
        printf("task %zu, %s %s, missed %zu: ", number, ikb_isa_name(variant->config.isa),
               variant->config.precision == IKB_F32 ? "f32" : "f64", PROBLEMS - solved);
        random_task_print(made);
    }
    sum->problems += PROBLEMS;
    sum->solved += solved;
    judge_destroy(referee);
}

static size_t count_from_environment(const char *name, size_t otherwise) {
    const char *asked = getenv(name);
    return asked ? strtoull(asked, NULL, 10) : otherwise;
}

/* Adds to the tally, and prints what each precision added. */
static void solve_tasks(tally *total, const char *name, unsigned extras, size_t usual) {
    size_t tasks = count_from_environment("IKBENCH_TEST_TASKS", usual);
    size_t first = count_from_environment("IKBENCH_TEST_FIRST_TASK", 0);
    variant_walk variants[MOST_VARIANTS];
    size_t variant_count = 0;
    EACH_VARIANT(walk, "auto", "") {
        variants[variant_count] = walk;
        variants[variant_count++].config.spec = "auto";
    }
    tally sums[2] = {{0}};
    for (size_t number = first; variant_count > 0 && number < first + tasks; number++) {
        const variant_walk *variant = &variants[number % variant_count];
        random_task made = random_task_create(number, PROBLEMS, extras);
        assert_true(trial_solve(&made.trial, &variant->config));
        judge_task(&sums[variant->config.precision], &made, variant, number);
        assert_true(is_repeated_alone(&made.trial, &variant->config));
        random_task_destroy(&made);
    }
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        printf("%s, %s: solved %zu of %zu, with %zu wrong claims\n", name,
               i == IKB_F32 ? "f32" : "f64", sums[i].solved, sums[i].problems,
               sums[i].wrong_claims);
        total->problems += sums[i].problems;
        total->solved += sums[i].solved;
        total->wrong_claims += sums[i].wrong_claims;
    }
}

static void assert_nearly_all_solved(tally sum) {
    assert_true(sum.problems > 0 && 1000 * sum.solved >= 999 * sum.problems);
    assert_true(10000 * sum.wrong_claims <= sum.problems);
}

TEST(auto_solves_what_is_reachable_and_stays_near_its_start) {
    tally sum = {0};
    solve_tasks(&sum, "whole goals", 0, USUAL_TASKS);
    assert_nearly_all_solved(sum);
}

TEST(auto_solves_every_further_kind_of_goal_alone_and_mixed) {
    static const struct {
        const char *name;
        unsigned extras;
    } kinds[] = {{"tools", WITH_TOOLS},
                 {"any base", WITH_ANY_BASE},
                 {"axes", WITH_AXES},
                 {"ranges", WITH_RANGES},
                 {"tolerances", WITH_TOLERANCES},
                 {"relative goals", WITH_RELATIVE_GOALS},
                 {"mixed", WITH_EVERYTHING}};
    tally sum = {0};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        solve_tasks(&sum, kinds[i].name, kinds[i].extras, TASKS_OF_A_KIND);
    }
    assert_nearly_all_solved(sum);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(auto_solves_what_is_reachable_and_stays_near_its_start),
        cmocka_unit_test(auto_solves_every_further_kind_of_goal_alone_and_mixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
