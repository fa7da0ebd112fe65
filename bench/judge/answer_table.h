/* A table of answers, matched with a scenario's problems. */
#ifndef IKBENCH_JUDGE_ANSWER_TABLE_H
#define IKBENCH_JUDGE_ANSWER_TABLE_H

#include "scenarios/loader/scenario.h"

/* In the order of the problems, with one answer or more to each. A problem that the table leaves
 * out has one that is not finite, so that it stays in every denominator. */
typedef struct answer_table {
    arena memory;
    size_t count, pose_size;
    uint64_t *problems;
    double *poses;
    ikb_result *results; /* `solved` is negative where the table makes no claim */
    double ns_per_solve; /* 0 if the table does not say */
} answer_table;

/* `columns` names those of a table without a header, or is NULL. Free the table either way. */
ikb_status answer_table_read(answer_table *self, const char *path, const char *columns,
                             const scenario *of, ikb_error *error);
void answer_table_free(answer_table *self);

#endif
