/* One problem, solved again at growing budgets. That shows the path of any solver, black box or
 * not, since an answer depends on its own problem and the seed alone. */
#ifndef IKBENCH_JUDGE_REPLAY_H
#define IKBENCH_JUDGE_REPLAY_H

#include "bench/judge/walk.h"

enum { REPLAY_STEP_LIMIT = 128 };

typedef struct replay_step {
    int32_t budget; /* for the last step, the iterations that it took */
    ikb_result result;
    measurement measured;
    double *pose;
} replay_step;

typedef struct replay {
    const scenario *from;
    problem_set clip;
    problem_view problem;
    replay_step steps[REPLAY_STEP_LIMIT]; /* the last had no budget, and is the answer */
    int step_count;
    verdict verdict;
    judge *judge; /* which measured the answer last */
    double *poses;
} replay;

/* Whether the solver crashed on an earlier frame of the clip, which is then passed over. */
typedef bool crash_test(void *context, uint64_t problem);

/* Free the replay even after a failure. */
ikb_status replay_run(replay *self, const scenario *from, uint64_t problem, ikb_solver *solver,
                      crash_test *crashed, void *context, ikb_error *error);
void replay_free(replay *self);

static inline const replay_step *replay_answer(const replay *self) {
    return &self->steps[self->step_count - 1];
}

/* Draws the poses and the errors, and says where. Without gnuplot it warns, and writes their data.
 */
ikb_status replay_draw(const replay *self, const char *solver, const char *folder,
                       ikb_error *error);

#endif
