/* ikbench new-solver: a working plugin to start from. */
#include "bench/cli/command.h"
#include "bench/tools/scaffold/scaffold.h"
#include "solvers/core/error.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    const char *name = arguments_operands(given).items[0];
    const char *folder = flag_given(given, "out") ? flag_text(given, "out") : name;
    TRY(scaffold_write(folder, name, flag_given(given, "lanes"), error));
    fprintf(stderr,
            "Wrote %s/%s.c and its Makefile. Next, in that folder:\n"
            "  make -j4\n"
            "  ikbench check --plugin %s.so\n"
            "  ikbench run panda --plugin %s.so --solver %s --solver lm\n",
            folder, name, name, name, name);
    return IKB_OK;
}

static const flag own_flags[] = {
    {"lanes", NULL, "write it on the lane layer, which gives SIMD variants in both precisions"},
    {"out", "DIR", "the folder to write (default: NAME)"},
    {0}};

const command new_solver_command = {
    .name = "new-solver",
    .usage = "NAME [--lanes] [--out DIR]",
    .summary = "Write a small working solver plugin, with its Makefile",
    .details = "  ikbench new-solver mine && make -C mine && ikbench check --plugin mine/mine.so",
    .flags = {own_flags},
    .least_operands = 1,
    .most_operands = 1,
    .run = run};
