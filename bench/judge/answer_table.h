/* A table of answers, matched with a scenario's problems. */
#ifndef IKBENCH_JUDGE_ANSWER_TABLE_H
#define IKBENCH_JUDGE_ANSWER_TABLE_H

#include "scenarios/loader/scenario.h"

/* In the order of the problems, with one answer or more to each. A problem that the table leaves
 * out has one that is not finite, so that it stays in every denominator. */
typedef struct answer_sheet {
    size_t count, pose_size;
    uint64_t *problems;
    double *poses;
    ikb_result *results; /* `solved` is negative where the table makes no claim */
    double ns_per_solve; /* 0 if the table does not say */
} answer_sheet;

/* `columns` names those of a table without a header, or is NULL. Free the sheet either way. */
ikb_status answer_sheet_read(answer_sheet *self, const char *path, const char *columns,
                             const scenario *of, ikb_error *error);
void answer_sheet_free(answer_sheet *self);

#endif
