#include "bench/tools/explain/rerun.h"

/* Every budget up to this is tried, and after it they grow by a quarter. */
enum { DENSE_BUDGETS = 32 };

static rerun_step solve_frame(rerun *self, size_t frame, int32_t budget) {
    clip_batch *batch = &self->executor.batch;
    clip_batch_solve_one(batch, self->executor.pool, frame, budget);
    rerun_step step = {.budget = budget,
                       .result = batch->results[frame],
                       .pose = NEW(&self->memory, double, batch->pose_size)};
    memcpy(step.pose, clip_batch_answer(batch, frame), batch->pose_size * sizeof(double));
    step.measured = judge_measure_problem(self->judge, &self->problem, step.pose);
    return step;
}

static bool same_pose(const rerun *self, const rerun_step *a, const rerun_step *b) {
    size_t bytes = self->executor.batch.pose_size * sizeof(double);
    return memcmp(a->pose, b->pose, bytes) == 0;
}

/* A black box does not say how long it took, so its budgets grow until they give its answer. */
static void trace_budgets(rerun *self, size_t frame, rerun_step *answer) {
    enum { BLACK_BOX_BUDGET = 1 << 20 };
    unsigned flags = pool_method(self->executor.pool)->flags;
    bool counts = !(flags & IKB_METHOD_BLACK_BOX);
    answer->budget = counts ? answer->result.iterations : BLACK_BOX_BUDGET;
    for (int64_t budget = 0; (flags & IKB_METHOD_ITERATIVE) && budget < answer->budget &&
                             self->step_count < RERUN_STEP_LIMIT - 1;
         budget += budget < DENSE_BUDGETS ? 1 : budget / 4) {
        rerun_step step = solve_frame(self, frame, (int32_t)budget);
        if (!counts && same_pose(self, &step, answer)) {
            answer->budget = step.budget;
        } else {
            self->steps[self->step_count++] = step;
        }
    }
    if (!(flags & IKB_METHOD_ITERATIVE)) {
        answer->budget =
            pool_method(self->executor.pool)->solve_clip ? answer->result.iterations : 0;
    }
}

/* The verdict is that on the whole list, of which the answer is the first entry. */
static ikb_status judge_whole_list(rerun *self, ikb_error *error) {
    judged_answers judged = {0};
    ikb_status status =
        executor_judge(&judged, &self->executor, &self->clip, JUDGE_OUTCOMES, error);
    if (status == IKB_OK) {
        self->verdict.outcome = judged.verdicts->outcome;
        self->verdict.position_error = judged.verdicts->position_error;
        self->verdict.rotation_error = judged.verdicts->rotation_error;
    }
    arena_free(judged.memory);
    return status;
}

/* Keeps each answer, since solving at a budget overwrites the batch's. */
static void solve_clip(rerun *self) {
    clip_batch *batch = &self->executor.batch;
    for (size_t f = 0; f < batch->frames; f++) {
        if (self->outcomes[f] == OUTCOME_CRASHED) {
            clip_batch_erase_one(batch, f);
        } else {
            clip_batch_solve_one(batch, self->executor.pool, f, NO_BUDGET);
        }
        memcpy(&self->answers[f * batch->pose_size], clip_batch_answer(batch, f),
               batch->pose_size * sizeof(double));
    }
}

ikb_status rerun_problem(rerun *self, const scenario *from, uint64_t problem, const variant *solver,
                         const outcome *stored, ikb_error *error) {
    *self = (rerun){.from = from};
    size_t frames = (size_t)from->frames;
    size_t frame = (size_t)(problem % frames);
    clip_batch *batch = &self->executor.batch;
    TRY(executor_create(&self->executor, from, frames, solver, error));
    TRY(problems_generate(&self->clip, from, problem - frame, frames, error));
    TRY(judge_create(&self->judge, from->task, error));
    clip_batch_post(batch, &self->clip, NULL);
    self->frame = (int)frame;
    self->answers = NEW(&self->memory, double, frames * batch->pose_size);
    self->outcomes = memcpy(NEW(&self->memory, outcome, frames), stored, frames * sizeof *stored);
    solve_clip(self);
    self->clip.labels[frame].measure_only = false;
    self->problem = problem_at(&self->clip, from, frame);
    self->problem.start = clip_batch_start(batch, frame);
    rerun_step answer = solve_frame(self, frame, NO_BUDGET);
    answer.budget = answer.result.iterations;
    if (from->lists.most == 0) { /* the searches of a list follow no one path */
        trace_budgets(self, frame, &answer);
    }
    self->steps[self->step_count++] = answer;
    self->verdict = judge_problem(self->judge, &self->problem, answer.pose);
    judge_measure_problem(self->judge, &self->problem, answer.pose);
    rerun_find_contact(self);
    return from->lists.most > 0 ? judge_whole_list(self, error) : IKB_OK;
}

void rerun_free(rerun *self) {
    problem_set_free(&self->clip);
    executor_destroy(&self->executor);
    judge_destroy(self->judge);
    arena_free(self->memory);
}
