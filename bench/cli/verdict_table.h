/* The columns that open the tables of `solve` and `judge`. */
#ifndef IKBENCH_CLI_VERDICT_TABLE_H
#define IKBENCH_CLI_VERDICT_TABLE_H

#include <inttypes.h>

#include "base/csv.h"
#include "bench/execute/judged_answers.h"

/* Both leave the line open. */
static inline void verdict_print_header(const ikb_task *task) {
    fputs(VERDICT_COLUMNS, stdout);
    fputs(ikb_task_settings(task)->collisions ? ",clearance" : "", stdout);
}

static inline void verdict_print(const ikb_task *task, uint64_t problem, brief_verdict given) {
    const double values[] = {given.position_error, given.rotation_error, given.clearance};
    printf("%" PRIu64 ",%s", problem, outcome_name(given.outcome));
    csv_write_numbers(stdout, values, ikb_task_settings(task)->collisions ? 3 : 2);
}

#endif
