/* The gate, which `run --against` applies as `compare` does. */
#ifndef IKBENCH_CLI_COMPARE_H
#define IKBENCH_CLI_COMPARE_H

#include "bench/cli/command.h"
#include "bench/report/compare.h"

/* --fail-slower and --fail-worse. */
extern const flag gate_flags[];

ikb_status gate_from_flags(regression_gate *gate, const arguments *given, ikb_error *error);
/* With one folder in the request, the baseline is the run that `--against` left inside it. */
ikb_status compare_folders(report_request request, regression_gate gate, ikb_error *error);

#endif
