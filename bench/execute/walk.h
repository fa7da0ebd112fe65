/* Goes through one scenario's problems in this process, a chunk at a time, for the commands that
 * print or write a row for each. */
#ifndef IKBENCH_EXECUTE_WALK_H
#define IKBENCH_EXECUTE_WALK_H

#include <stdio.h>

#include "bench/judge/judge.h"

/* The one scenario that an operand names, or with no operand, that the overrides make. */
ikb_status scenario_load_one(scenario **out, text_list operands,
                             const scenario_overrides *overrides, ikb_error *error);

/* The set holds whole clips. The visitor may change it. */
typedef ikb_status chunk_visitor(void *context, problem_set *set, ikb_error *error);
ikb_status scenario_walk(const scenario *from, chunk_visitor *visit, void *context,
                         ikb_error *error);

/* A batch of some rows, with no room for answers yet. */
ikb_batch problems_batch(const problem_set *set, const scenario *from, size_t row, size_t count);
/* Makes the answer to a frame the start of the next in its clip. One that is not finite passes on
 * its own start. */
void problems_track(problem_set *set, const scenario *from, size_t row, const double *answer);

#define VERDICT_COLUMNS "problem,outcome,position_error,rotation_error"
/* Those columns, without a line end. */
void verdict_write(FILE *out, uint64_t problem, const verdict *given);

#endif
