#include "bench/tools/explain/rerun.h"

#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/registry.h"

/* Every budget up to this is tried, and after it they grow by a quarter. */
enum { DENSE_BUDGETS = 32 };

static rerun_step solve_row(rerun *self, ikb_solver *solver, size_t row, int32_t budget,
                            int place) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(self->from->task));
    rerun_step step = {.budget = budget, .pose = self->poses + (size_t)place * pose_size};
    ikb_batch one = problems_batch(&self->clip, self->from, row, 1);
    one.answers = step.pose;
    one.results = &step.result;
    one.budget = budget;
    ikb_solve(solver, &one);
    problem_view problem = problem_at(&self->clip, self->from, row);
    step.measured = judge_measure_from(self->judge, problem.held, problem.targets, step.pose);
    return step;
}

static bool same_pose(const rerun *self, const rerun_step *a, const rerun_step *b) {
    size_t bytes = (size_t)ikb_rig_pose_size(ikb_task_rig(self->from->task)) * sizeof(double);
    return memcmp(a->pose, b->pose, bytes) == 0;
}

/* A black box does not say how long it took, so its budgets grow until they give its answer. */
static void trace_budgets(rerun *self, ikb_solver *solver, size_t row, rerun_step *answer) {
    enum { BLACK_BOX_BUDGET = 1 << 20 };
    unsigned flags = solver_method(solver)->flags;
    bool counts = !(flags & IKB_METHOD_BLACK_BOX);
    answer->budget = counts ? answer->result.iterations : BLACK_BOX_BUDGET;
    for (int64_t budget = 0; (flags & IKB_METHOD_ITERATIVE) && budget < answer->budget &&
                             self->step_count < RERUN_STEP_LIMIT - 1;
         budget += budget < DENSE_BUDGETS ? 1 : budget / 4) {
        rerun_step step = solve_row(self, solver, row, (int32_t)budget, self->step_count);
        if (!counts && same_pose(self, &step, answer)) {
            answer->budget = step.budget;
        } else {
            self->steps[self->step_count++] = step;
        }
    }
    answer->budget = flags & IKB_METHOD_ITERATIVE ? answer->budget : 0;
}

ikb_status rerun_problem(rerun *self, const scenario *from, uint64_t problem, ikb_solver *solver,
                         crash_test *crashed, void *context, ikb_error *error) {
    *self = (rerun){.from = from};
    size_t row = (size_t)(problem % (uint64_t)from->frames);
    TRY(problems_generate(&self->clip, from, problem - row, (size_t)from->frames, error));
    TRY(judge_create(&self->judge, from->task, error));
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    self->poses = calloc(RERUN_STEP_LIMIT * pose_size, sizeof *self->poses);
    if (!self->poses) {
        return FAIL_MEMORY(error);
    }
    for (size_t frame = 0; frame < row; frame++) {
        bool skipped = crashed(context, self->clip.first + frame);
        problems_track(&self->clip, from, frame,
                       skipped ? NULL : solve_row(self, solver, frame, -1, 0).pose);
    }
    self->problem = problem_at(&self->clip, from, row);
    rerun_step answer = solve_row(self, solver, row, -1, RERUN_STEP_LIMIT - 1);
    trace_budgets(self, solver, row, &answer);
    self->steps[self->step_count++] = answer;
    self->verdict = judge_problem(self->judge, &self->problem, answer.pose);
    judge_measure_from(self->judge, self->problem.held, self->problem.targets, answer.pose);
    return IKB_OK;
}

void rerun_free(rerun *self) {
    problem_set_free(&self->clip);
    judge_destroy(self->judge);
    free(self->poses);
}
