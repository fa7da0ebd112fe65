#include "bench/report/compare.h"

#include <stdlib.h>

#include "bench/cli/report.h"
#include "solvers/core/error.h"

/* A bare 5 could mean 5% or five times, so the sign is required. */
static ikb_status read_percentage(double *fraction, const char *text, ikb_error *error) {
    char *end;
    *fraction = strtod(text, &end) / 100;
    if (end == text || strcmp(end, "%") != 0 || !(*fraction >= 0 && isfinite(*fraction))) {
        return FAIL(error, IKB_BAD_INPUT, "--fail-slower is a percentage such as 5%%, not '%s'",
                    text);
    }
    return IKB_OK;
}

static ikb_status run(const arguments *given, ikb_error *error) {
    report_request request;
    TRY(report_request_from_flags(&request, given, error));
    if (!request.output.folder && (flag_given(given, "format") || flag_given(given, "width"))) {
        return FAIL(error, IKB_BAD_INPUT,
                    "--format and --width need --out, the folder to write to");
    }
    regression_gate gate = {NAN, flag_given(given, "fail-worse")};
    if (flag_given(given, "fail-slower")) {
        TRY(read_percentage(&gate.slower, flag_text(given, "fail-slower"), error));
    }
    return compare_runs(&request, gate, error);
}

static const flag own_flags[] = {
    {"fail-slower", "PERCENT", "exit 1 if a variant is slower by more than this, and beyond noise"},
    {"fail-worse", NULL, "exit 1 if a variant solves detectably fewer, or newly crashes"},
    {"out", "DIR", "also write compare.html, compare.csv and figures/ there"},
    {0}};

const command compare_command = {
    "compare",
    "BASELINE RUN... [--fail-slower 5%] [--fail-worse] [--out DIR]",
    "Set runs side by side: machines, compilers or commits",
    "Each run is compared with the first, variant by variant. They must have had the same "
    "problems.\n"
    "\n"
    "  ikbench compare results/gcc results/clang --out results/compilers\n"
    "  ikbench compare results/main results/branch --fail-slower 5% --fail-worse",
    {own_flags, report_flags},
    .least_operands = 2,
    .most_operands = -1,
    .run = run};
