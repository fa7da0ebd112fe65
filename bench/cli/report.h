/* What `report`, `compare` and `columns` share. */
#ifndef IKBENCH_CLI_REPORT_H
#define IKBENCH_CLI_REPORT_H

#include "bench/cli/command.h"
#include "bench/report/report.h"

extern const flag filter_flags[]; /* --solver and --scenario */
extern const flag format_flags[]; /* --format and --width */

/* Borrows from `given`. The output folder is that of --out, or NULL. */
ikb_status report_request_from_flags(report_request *request, const arguments *given,
                                     ikb_error *error);

#endif
