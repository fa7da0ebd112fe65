/* What became of one problem. */
#ifndef IKBENCH_JUDGE_OUTCOME_H
#define IKBENCH_JUDGE_OUTCOME_H

/* These values are stored in runs, and so never change. */
typedef enum outcome {
    OUTCOME_SOLVED,
    OUTCOME_UNFINISHED,
    OUTCOME_SADDLE,
    OUTCOME_LIMIT_TRAPPED,
    OUTCOME_LOCAL_MINIMUM,
    OUTCOME_UNDETERMINED,
    OUTCOME_UNREACHABLE,
    OUTCOME_INVALID,
    OUTCOME_CRASHED,
    OUTCOME_COLLIDING,
    OUTCOME_INCOMPLETE, /* of a list of solutions */
    OUTCOME_COUNT
} outcome;

static inline const char *outcome_name(outcome value) {
    static const char *const names[OUTCOME_COUNT] = {
        "solved",      "unfinished", "saddle",  "limit-trapped", "local-minimum", "undetermined",
        "unreachable", "invalid",    "crashed", "colliding",     "incomplete"};
    return names[value];
}

/* The columns that open every table of verdicts. */
#define VERDICT_COLUMNS "problem,outcome,position_error,rotation_error"

#endif
