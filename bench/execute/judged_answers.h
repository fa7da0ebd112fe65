/* One solver's answers to a set of problems, and what the judge made of them. */
#ifndef IKBENCH_EXECUTE_JUDGED_ANSWERS_H
#define IKBENCH_EXECUTE_JUDGED_ANSWERS_H

#include "base/list.h"
#include "bench/execute/solution_lists.h"
#include "bench/judge/judge.h"
#include "bench/judge/list_score.h"
#include "bench/judge/motion/motion.h"

typedef struct fault {
    uint64_t problem;
    const char *cause;
} fault;

/* A verdict without its list of joints. */
typedef struct brief_verdict {
    outcome outcome;
    double position_error, rotation_error, excess_error;
    double clearance; /* NaN where the task has no collisions */
} brief_verdict;

static inline brief_verdict verdict_in_brief(const verdict *of) {
    return (brief_verdict){of->outcome, of->position_error, of->rotation_error, of->excess_error,
                           of->clearance};
}

/* Each does all that the ones before it do. */
typedef enum judging_depth {
    JUDGE_ERRORS,   /* no descent: a valid answer that misses is `undetermined` */
    JUDGE_OUTCOMES, /* says why it misses */
    JUDGE_MOTION    /* scores the clips as motion, where the scenario has any */
} judging_depth;

/* Start from {0}, and arena_free() its memory whatever happens. Rows are those of the set. */
typedef struct judged_answers {
    const double *poses;       /* NaN for those in `faults` */
    const ikb_result *results; /* or NULL; a negative `solved` makes no claim */
    solution_lists lists;
    LIST(fault) faults;      /* the crashes and hangs */
    double lane_utilisation; /* NaN if unknown */

    brief_verdict *verdicts;
    int *trapped;            /* how many answers each joint of the task's rig held back */
    motion_tally *tallies;   /* one per figure for each block of block_size(), or NULL */
    double *severities;      /* with those: how bad each clip looks */
    list_score *list_scores; /* or NULL */
    uint64_t answer_hash;    /* of the clips that no answer spoils */
    arena memory;
} judged_answers;

/* Whether an answer keeps its clip from being solved again as part of a batch: it kills the worker,
 * or is no start for the next frame. Such clips are neither timed nor traced. */
static inline bool answer_spoils_clip(outcome given, double position_error, bool is_last_frame) {
    return given == OUTCOME_CRASHED || (!is_last_frame && isnan(position_error));
}

#endif
