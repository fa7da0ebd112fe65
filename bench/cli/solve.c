/* ikbench solve: one solver's answers to a task's problems, each with its verdict. */
#include <math.h>

#include "base/warnings.h"
#include "bench/cli/all_solutions.h"
#include "bench/cli/verdict_table.h"
#include "bench/cli/workload.h"
#include "bench/execute/executor.h"
#include "bench/execute/problem_iterator.h"
#include "bench/judge/judge.h"
#include "scenarios/formats/tables.h"

typedef struct solving {
    workload work;
    executor executor;
    all_solutions all;
    judge *judge; /* for those */
    bool warned_of_mimic;
} solving;

/* The judge lets a mimic joint follow its leader anywhere, and a real one would stop. */
static bool warn_of_mimic(const ikb_rig *rig, uint64_t problem, const double *answer) {
    for (int i = 0; i < ikb_rig_joint_count(rig); i++) {
        const ikb_joint *joint = ikb_rig_joint(rig, i);
        if (joint->leader < 0 || joint->lower == joint->upper) {
            continue;
        }
        double value =
            joint->multiplier * answer[ikb_rig_pose_offset(rig, joint->leader)] + joint->offset;
        if (fmax(joint->lower - value, value - joint->upper) > 1e-6) {
            warn_user("problem %llu puts the mimic joint '%s' at %.4g, outside its limits of %g to "
                      "%g; a mimic joint's limits are not enforced, so narrow those of '%s'",
                      (unsigned long long)problem, joint->name, value, joint->lower, joint->upper,
                      ikb_rig_joint(rig, joint->leader)->name);
            return true;
        }
    }
    return false;
}

static void print_row(solving *self, uint64_t problem, brief_verdict judged, int32_t iterations,
                      const double *answer) {
    self->warned_of_mimic = self->warned_of_mimic ||
                            warn_of_mimic(ikb_task_rig(self->work.from->task), problem, answer);
    verdict_print(self->work.from->task, problem, judged);
    printf(",%d", iterations);
    poses_write_row(stdout, ikb_task_rig(self->work.from->task), answer);
    putchar('\n');
}

/* False if the solver finds no exact solution. */
static bool print_solutions(solving *self, const problem_set *set, size_t row) {
    problem_view problem = problem_at(set, self->work.from, row);
    int count;
    const double *list = all_solutions_of(&count, &self->all, &self->executor.batch, set, row);
    for (int i = 0; i < count; i++) {
        const double *answer = list + (size_t)i * self->executor.batch.pose_size;
        verdict judged = judge_problem(self->judge, &problem, answer);
        print_row(self, problem.id, verdict_in_brief(&judged), 0, answer);
    }
    return count > 0;
}

static ikb_status begin_table(solving *self, const problem_set *set, const judged_answers *answers,
                              ikb_error *error) {
    if (self->all.is_asked) {
        TRY(all_solutions_prepare(&self->all, self->work.from, set, answers, error));
        TRY(judge_create(&self->judge, self->work.from->task, error));
    }
    verdict_print_header(self->work.from->task);
    fputs(",iterations", stdout);
    poses_write_header(stdout, ikb_task_rig(self->work.from->task));
    putchar('\n');
    return IKB_OK;
}

static ikb_status solve_unit(void *context, const problem_set *set, ikb_error *error) {
    solving *self = context;
    judged_answers answers = {0};
    ikb_status status =
        execute(&answers, &self->executor, self->work.variants.items, set, JUDGE_OUTCOMES, error);
    if (status == IKB_OK && set->first == 0) {
        status = begin_table(self, set, &answers, error);
    }
    for (size_t row = 0; status == IKB_OK && row < set->count; row++) {
        if (!self->all.is_asked || !print_solutions(self, set, row)) {
            print_row(self, set->first + row, answers.verdicts[row],
                      answers.results[row].iterations,
                      answers.poses + row * self->executor.batch.pose_size);
        }
    }
    arena_free(answers.memory);
    return status;
}

static ikb_status solve(solving *self, const arguments *given, ikb_error *error) {
    TRY(workload_read_one(&self->work, given, error));
    scenario *from = self->work.from;
    TRY(all_solutions_read(&self->all, from, self->work.variants.items, given, error));
    TRY(executor_create(&self->executor, from, unit_size(from), self->work.variants.items, error));
    return problems_visit(from, all_problems(from), solve_unit, self, error);
}

static ikb_status run(const arguments *given, ikb_error *error) {
    solving self = {0};
    ikb_status status = solve(&self, given, error);
    all_solutions_free(&self.all);
    judge_destroy(self.judge);
    executor_destroy(&self.executor);
    workload_free(&self.work);
    return status;
}

static const flag own_flags[] = {
    {"all", NULL, "a row for every solution within limits, nearest to the start first"},
    {"most", "N", "with --all: at most N rows each; by default 16 varied ones of endlessly many"},
    {0}};

const command solve_command = {
    .name = "solve",
    .usage = "[SCENARIO] [--rig FILE --tip LINK... [--targets FILE]] [--solver NAME]",
    .summary = "Solve a task's problems, and print the joint values",
    .details =
        "Prints CSV: " VERDICT_COLUMNS ",iterations, then a column for each\n"
        "independent joint. The outcome is the judge's. The defaults are the solver auto, f64\n"
        "and one thread. Without --targets, the targets come from random poses. With\n"
        "collisions on, the column clearance has the least signed distance.\n\n"
        "  ikbench solve --rig ur5.urdf --base base_link --tip tool0 --targets poses.csv\n"
        "  ikbench solve ur5 --count 3 --all\n"
        "  ikbench solve panda --count 3 --all --most 8",
    .flags = {task_flags, how_flags, sample_flags, own_flags},
    .most_operands = 1,
    .run = run};
