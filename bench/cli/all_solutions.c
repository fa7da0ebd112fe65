#include "bench/cli/all_solutions.h"

#include "bench/judge/lists.h"
#include "solvers/core/error.h"
#include "solvers/core/lister.h"

/* How many are listed unless the user says: room for all, or a few of endlessly many. */
enum { MOST_OF_FINITE = 256, MOST_OF_ENDLESS = 16, ANSWERS_EXAMINED = 32 };

ikb_status all_solutions_read(all_solutions *self, scenario *from, const variant *solver,
                              const arguments *given, ikb_error *error) {
    long long most = from->lists.most;
    self->is_asked = flag_given(given, "all") || most > 0;
    if (flag_given(given, "most") && !self->is_asked) {
        return FAIL(error, IKB_BAD_INPUT, "--most N goes with --all");
    }
    TRY(flag_integer(&most, given, "most", 1, MOST_LISTED_SOLUTIONS, error));
    self->solver = *solver;
    self->solver.lists = (list_request){(int)most, from->lists.searches};
    from->lists = (list_request){0};
    return IKB_OK;
}

/* A singular target has endless solutions on any arm, so one isolated solution in four is enough.
 */
static ikb_status choose_most(int *most, const scenario *from, const problem_set *set,
                              const judged_answers *answers, ikb_error *error) {
    list_judge *by;
    TRY(list_judge_create(&by, from->task, 1, error));
    int examined = 0;
    int isolated = 0;
    for (size_t row = 0; row < set->count && examined < ANSWERS_EXAMINED; row++) {
        if (answers->verdicts[row].outcome == OUTCOME_SOLVED) {
            problem_view problem = problem_at(set, from, row);
            isolated +=
                solution_is_isolated(by, &problem, answers->poses + row * scenario_pose_size(from));
            examined++;
        }
    }
    list_judge_destroy(by);
    *most = 4 * isolated < examined ? MOST_OF_ENDLESS : MOST_OF_FINITE;
    return IKB_OK;
}

ikb_status all_solutions_prepare(all_solutions *self, const scenario *from, const problem_set *set,
                                 const judged_answers *answers, ikb_error *error) {
    if (self->solver.lists.most == 0) {
        TRY(choose_most(&self->solver.lists.most, from, set, answers, error));
    }
    TRY(list_batch_create(&self->batch, from, &self->solver, error));
    self->starts = NEW(NULL, double, self->batch.capacity *scenario_pose_size(from));
    return IKB_OK;
}

const double *all_solutions_of(int *count, all_solutions *self, const clip_batch *solved,
                               const problem_set *set, size_t row) {
    size_t capacity = self->batch.capacity;
    if (row % capacity == 0) {
        problem_set part =
            problem_rows(set, solved->scenario, row, least_of(capacity, set->count - row));
        for (size_t i = 0; i < part.count; i++) {
            memcpy(self->starts + i * solved->pose_size, clip_batch_start(solved, row + i),
                   solved->pose_size * sizeof *self->starts);
        }
        part.starts = self->starts;
        list_batch_solve(&self->batch, &part, solved->scenario->seed);
    }
    return list_batch_list(count, &self->batch, row % capacity);
}

void all_solutions_free(all_solutions *self) {
    list_batch_destroy(&self->batch);
    free(self->starts);
}
