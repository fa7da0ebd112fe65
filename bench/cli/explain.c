/* ikbench explain: why one problem of a run came out as it did. */
#include <limits.h>

#include "base/text.h"
#include "bench/cli/command.h"
#include "bench/tools/explain/explain.h"
#include "solvers/core/error.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    plugin_set plugins = {0};
    explain_request request = {.run = arguments_operands(given).items[0],
                               .scenario = flag_text(given, "scenario"),
                               .solver = flag_text(given, "solver"),
                               .isa = flag_text(given, "isa"),
                               .precision = flag_text(given, "precision"),
                               .problem = -1,
                               .plugins = &plugins,
                               .out = flag_text(given, "out")};
    TRY(flag_integer(&request.problem, given, "problem", 0, LLONG_MAX / 2, error));
    arena memory = {0};
    request.out = request.out ? request.out : formatted(&memory, "%s/explain", request.run);
    ikb_status status = plugins_from_flags(&plugins, given, error);
    status = status == IKB_OK ? explain_problem(&request, error) : status;
    plugins_free(&plugins);
    arena_free(memory);
    return status;
}

static const flag own_flags[] = {
    {"scenario", "NAME", "needed if the run has several"},
    {"solver", "SPEC", "as typed for the run, or its label; needed if there are several"},
    {"problem", "N", "from 0; without it, the unsolved problems are listed"},
    {"isa", "NAME", "the variant's instruction set (default: that of the run's first)"},
    {"precision", "f32|f64", "the variant's precision (default: likewise)"},
    {"plugin", "FILE", "the solver's plugin, if it has moved since the run", .repeats = true},
    {"out", "DIR", "where to put the pictures (default: RUN/explain)"},
    {0}};

const command explain_command = {
    .name = "explain",
    .usage = "RUN --scenario NAME --solver SPEC [--problem N]",
    .summary = "Replay one problem of a run, and show why it failed",
    .details =
        "Prints the outcome, the joints at their limits and the errors at each iteration, and\n"
        "draws the poses, as pictures and in a page that plays them.\n\n"
        "  ikbench explain results/first --scenario panda --solver lm\n"
        "  ikbench explain results/first --scenario panda --solver lm --problem 12",
    .flags = {own_flags},
    .least_operands = 1,
    .most_operands = 1,
    .run = run};
