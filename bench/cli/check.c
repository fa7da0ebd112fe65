/* ikbench check: does a plugin keep the contract? */
#include "bench/cli/command.h"
#include "bench/tools/check/checker.h"
#include "solvers/core/error.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    if (!flag_given(given, "plugin")) {
        return FAIL(error, IKB_BAD_INPUT, "give the plugin to check with --plugin FILE");
    }
    long long timeout = 30;
    TRY(flag_integer(&timeout, given, "timeout", 1, 86400, error));
    plugin_set plugins = {0};
    ikb_status status = plugins_from_flags(&plugins, given, error);
    if (status == IKB_OK) {
        check_request request = {.plugins = &plugins,
                                 .solvers = flag_values(given, "solver"),
                                 .scenarios = arguments_operands(given),
                                 .timeout = (unsigned)timeout};
        status = plugins_check(&request, error);
    }
    plugins_free(&plugins);
    return status;
}

static const flag own_flags[] = {
    {"plugin", "FILE", "the plugin to check", .repeats = true},
    {"solver", "NAME[:key=value,...]", "check only this solver, with these options",
     .repeats = true},
    {"timeout", "SECONDS", "how long one check may take before it counts as a hang (default: 30)"},
    {0}};

const command check_command = {
    .name = "check",
    .usage = "--plugin FILE [SCENARIO...]",
    .summary = "Test a plugin's contract, determinism and degenerate cases",
    .details =
        "Each variant is tried on a few problems of each scenario (by default, from two bones\n"
        "to a humanoid), and on degenerate chains. The status is 1 if any check fails. Leaving\n"
        "a degenerate case unsolved is noted, and is no failure.",
    .flags = {own_flags},
    .most_operands = -1,
    .run = run};
