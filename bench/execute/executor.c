#include "bench/execute/executor.h"

static ikb_status solve_here(judged_answers *answers, executor *self, const variant *solver,
                             ikb_error *error) {
    (void)solver, (void)error;
    clip_span all = {.count = self->batch.contents->clips, .budget = NO_BUDGET};
    clip_batch_erase(&self->batch, all);
    clip_batch_solve(&self->batch, self->pool, all);
    clip_batch_mend(&self->batch, self->pool, all);
    answers->lane_utilisation = NAN;
    return IKB_OK;
}

ikb_status executor_create(executor *self, const scenario *of, size_t capacity,
                           const variant *solver, ikb_error *error) {
    *self = (executor){.solve = solve_here};
    variant asked = *solver;
    asked.lists = of->lists;
    TRY(pool_create(&self->pool, of->task, &asked, error));
    return clip_batch_create(&self->batch, of, capacity, &self->memory, error);
}

void executor_destroy(executor *self) {
    judge_pool_destroy(self->judges);
    pool_destroy(self->pool);
    arena_free(self->memory);
    *self = (executor){0};
}

/* Puts the answers back in the order of the problems. */
static ikb_status collect(judged_answers *answers, const clip_batch *batch, const problem_set *set,
                          ikb_error *error) {
    size_t pose_size = batch->pose_size;
    double *poses = TRY_NEW(&answers->memory, double, set->count *pose_size);
    ikb_result *results = TRY_NEW(&answers->memory, ikb_result, set->count);
    if (!poses || !results) {
        return FAIL_MEMORY(error);
    }
    size_t posted = batch->contents->clips * batch->frames;
    for (size_t problem = 0, place = 0; problem < set->count; problem++) {
        size_t row = clip_batch_row(batch, place);
        bool is_posted = place < posted && batch->ids[row] == set->first + problem;
        for (size_t i = 0; i < pose_size; i++) {
            poses[problem * pose_size + i] = is_posted ? clip_batch_answer(batch, row)[i] : NAN;
        }
        results[problem] = is_posted ? batch->results[row] : (ikb_result){0};
        if (batch->lists.poses) { /* a solver claims its entries, and never that they are all */
            results[problem].solved = -1;
        }
        place += is_posted;
    }
    answers->lists = batch->lists;
    answers->poses = poses;
    answers->results = results;
    return IKB_OK;
}

ikb_status executor_judge(judged_answers *answers, executor *self, const problem_set *set,
                          judging_depth depth, ikb_error *error) {
    if (!self->judges) {
        TRY(judge_pool_create(&self->judges, self->batch.scenario, error));
    }
    TRY(collect(answers, &self->batch, set, error));
    return judge_pool_judge(answers, self->judges, set, depth, error);
}

ikb_status execute(judged_answers *answers, executor *self, const variant *solver,
                   const problem_set *set, judging_depth depth, ikb_error *error) {
    clip_batch_post(&self->batch, set, NULL);
    TRY(self->solve(answers, self, solver, error));
    return executor_judge(answers, self, set, depth, error);
}
