/* The columns that open the tables of `solve` and `judge`. */
#ifndef IKBENCH_CLI_VERDICT_TABLE_H
#define IKBENCH_CLI_VERDICT_TABLE_H

#include <inttypes.h>

#include "base/csv.h"
#include "bench/judge/outcome.h"

/* Without a line end. */
static inline void verdict_print(uint64_t problem, outcome given, double position_error,
                                 double rotation_error) {
    printf("%" PRIu64 ",%s", problem, outcome_name(given));
    csv_write_numbers(stdout, (const double[]){position_error, rotation_error}, 2);
}

#endif
