/* What `report` and `compare` share. */
#ifndef IKBENCH_CLI_REPORT_H
#define IKBENCH_CLI_REPORT_H

#include "bench/cli/command.h"
#include "bench/report/report.h"

/* --solver, --scenario, --format and --width. */
extern const flag report_flags[];

/* Borrows from `given`. The output folder is that of --out, or NULL. */
ikb_status report_request_from_flags(report_request *request, const arguments *given,
                                     ikb_error *error);

#endif
