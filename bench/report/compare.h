/* Sets runs against a baseline, and is the gate that fails on a regression. */
#ifndef IKBENCH_REPORT_COMPARE_H
#define IKBENCH_REPORT_COMPARE_H

#include "bench/report/report.h"

typedef struct regression_gate {
    double slower; /* the slowdown that is allowed, as a fraction; NaN to allow any */
    bool worse;
} regression_gate;

/* The first folder is the baseline. Files are written only if the request has an output folder.
 * A regression is IKB_FAILED, and comes after all the output. */
ikb_status compare_runs(const report_request *request, regression_gate gate, ikb_error *error);

#endif
