/* The judge sees only joint values, and shares no arithmetic with the solvers. */
#ifndef IKBENCH_JUDGE_JUDGE_H
#define IKBENCH_JUDGE_JUDGE_H

#include "bench/judge/outcome.h"
#include "scenarios/loader/problems.h"

typedef struct judge judge; /* holds a workspace: one per thread */

typedef struct measurement {
    double position_error, rotation_error; /* the worst over the goals; NaN if not finite */
    bool valid;                            /* finite and within limits */
    bool solved;
    bool colliding;   /* valid and within tolerance, but not free, and so not solved */
    double clearance; /* NaN if not finite, or where the task has no collisions */
} measurement;

/* As far as it goes without a descent: a valid answer that misses is undetermined. */
static inline outcome measurement_outcome(const measurement *of) {
    if (!of->valid) {
        return OUTCOME_INVALID;
    }
    return of->solved ? OUTCOME_SOLVED : of->colliding ? OUTCOME_COLLIDING : OUTCOME_UNDETERMINED;
}

/* More than a humanoid has, so that no limb goes unnamed. */
enum { TRAPPED_JOINT_LIMIT = 64 };

typedef struct verdict {
    outcome outcome;
    double position_error, rotation_error;
    double excess_error; /* unreachable: the position error beyond the least possible */
    int trapped_count;   /* limit-trapped: the joints of ikb_task_rig() that push on a limit */
    int trapped[TRAPPED_JOINT_LIMIT];
    int descent_steps;
    double clearance;
} verdict;

/* The task must outlive the judge. */
ikb_status judge_create(judge **out, const ikb_task *task, ikb_error *error);
void judge_destroy(judge *self);

/* Errors and validity alone. Cheap. Unless `start` is NULL, an answer is also invalid if it moves a
 * joint that the task holds still. */
measurement judge_measure_from(judge *self, const double *start, const ikb_target *targets,
                               const double *answer);
/* The outcome, by descending from the answer where it is valid but unsolved. A NULL `label` stands
 * for a target that stays of unknown reachability. */
verdict judge_answer_from(judge *self, const double *start, const ikb_target *targets,
                          const target_label *label, const double *answer);

/* Those two see the task's obstacles, and the ones of the problem that was last given below. */

/* One row of a problem set. */
typedef struct problem_view {
    uint64_t id;
    const double *start;
    /* What the joints that may not move must keep: their values at the start of the clip, whatever
     * the answers in between did. Blending leaves them there too. */
    const double *held;
    const ikb_target *targets;
    const target_label *label;
    const ikb_shape *obstacles; /* its own, or NULL */
} problem_view;

/* `set` holds whole clips of `from`. Every command judges its problems through these three. */
problem_view problem_at(const problem_set *set, const scenario *from, size_t row);
measurement judge_measure_problem(judge *self, const problem_view *problem, const double *answer);
verdict judge_problem(judge *self, const problem_view *problem, const double *answer);

/* The problem's label, after a search for a pose and for a proof if it was open. That depends on no
 * solver. Verdicts are the same without it, so only those who keep or count labels need it. */
target_label judge_settle_label(judge *self, const problem_view *problem);

/* Stands at the finite answer that was last measured. NULL where the task has no collisions. */
struct clearance_probe *judge_probe(const judge *self);

typedef enum joint_standing {
    JOINT_CLEAR,
    JOINT_AT_LIMIT,
    JOINT_OUTSIDE,
    JOINT_MOVED
} joint_standing;

/* How a joint stands in the finite answer that was last measured. JOINT_MOVED is for one that had
 * to keep its start value. */
joint_standing judge_joint_standing(const judge *self, int joint);
/* The same for a goal: its two errors, and in `solved` whether they are within its tolerances. */
measurement judge_goal_standing(const judge *self, int goal);

#endif
