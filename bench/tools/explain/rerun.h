/* One problem, solved again at growing budgets. That shows the path of any solver, black box or
 * not, since an answer depends on its own problem and the seed alone. */
#ifndef IKBENCH_EXPLAIN_RERUN_H
#define IKBENCH_EXPLAIN_RERUN_H

#include "bench/execute/executor.h"
#include "bench/judge/judge.h"
#include "scenarios/distance/clearance.h"

enum { RERUN_STEP_LIMIT = 128 };

typedef struct rerun_step {
    int32_t budget; /* for the last step, the iterations that it took */
    ikb_result result;
    measurement measured;
    double *pose;
} rerun_step;

/* Where the answer comes nearest to a collision, or is deepest in one. */
typedef struct rerun_contact {
    closest_pair pair;
    const char *names[2]; /* NULL if there is no such place */
    double points[2][3];
} rerun_contact;

typedef struct rerun {
    const scenario *from;
    problem_set clip;
    executor executor;
    problem_view problem;
    int frame;                          /* its place in the clip */
    double *answers;                    /* to the whole clip, */
    outcome *outcomes;                  /* and what the run made of them */
    rerun_step steps[RERUN_STEP_LIMIT]; /* the last had no budget, and is the answer */
    int step_count;
    verdict verdict;
    rerun_contact contact;
    judge *judge; /* which measured the answer last */
    arena memory;
} rerun;

/* `stored` has the run's outcome for each frame of the clip, and those on which the solver crashed
 * are passed over. Free the replay even after a failure. */
ikb_status rerun_problem(rerun *self, const scenario *from, uint64_t problem, const variant *solver,
                         const outcome *stored, ikb_error *error);
void rerun_free(rerun *self);

static inline const rerun_step *rerun_answer(const rerun *self) {
    return &self->steps[self->step_count - 1];
}

/* Sets `contact`, once the judge has measured the answer. */
void rerun_find_contact(rerun *self);
/* Prints nothing where there is none. */
void rerun_print_contact(const rerun *self);
/* The robot's shapes among the obstacles. For a replay that has a contact. */
struct chart *scene_chart(arena *memory, const rerun *shown, const char *title);

/* Writes FOLDER/NAME.html. */
ikb_status rerun_write_player(arena *memory, const rerun *shown, const char *solver,
                              const char *title, const char *folder, const char *name,
                              ikb_error *error);

/* Draws the poses, the errors, any scene and the player, and says where. Without gnuplot it warns,
 * and writes the figures' data. */
ikb_status rerun_draw(const rerun *self, const char *solver, const char *folder, ikb_error *error);

#endif
