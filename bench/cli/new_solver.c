/* ikbench new-solver: a working plugin to start from. */
#include "bench/cli/command.h"
#include "bench/tools/scaffold/scaffold.h"
#include "solvers/core/error.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    const char *name = arguments_operands(given).items[0];
    const char *folder = flag_given(given, "out") ? flag_text(given, "out") : name;
    bool in_python = flag_given(given, "python");
    bool on_lanes = flag_given(given, "lanes");
    if (in_python && on_lanes) {
        return FAIL(error, IKB_BAD_INPUT, "the lane layer is in C; give --lanes or --python");
    }
    scaffold_kind in_c = on_lanes ? SCAFFOLD_LANES : SCAFFOLD_PLAIN;
    TRY(scaffold_write(folder, name, in_python ? SCAFFOLD_PYTHON : in_c, error));
    const char *ending = in_python ? "py" : "so";
    fprintf(stderr,
            "Wrote %s/%s.%s. Next, in that folder:\n%s"
            "  ikbench check --plugin %s.%s\n"
            "  ikbench run panda --plugin %s.%s --solver %s --solver lm\n",
            folder, name, in_python ? "py" : "c and its Makefile", in_python ? "" : "  make -j4\n",
            name, ending, name, ending, name);
    return IKB_OK;
}

static const flag own_flags[] = {
    {"lanes", NULL, "write it on the lane layer, which gives SIMD variants in both precisions"},
    {"python", NULL, "write it in Python, with NumPy"},
    {"out", "DIR", "the folder to write (default: NAME)"},
    {0}};

const command new_solver_command = {
    .name = "new-solver",
    .usage = "NAME [--lanes | --python] [--out DIR]",
    .summary = "Write a small working solver plugin, in C or Python",
    .details = "  ikbench new-solver mine && make -C mine && ikbench check --plugin mine/mine.so\n"
               "  ikbench new-solver mine --python && ikbench check --plugin mine/mine.py",
    .flags = {own_flags},
    .least_operands = 1,
    .most_operands = 1,
    .run = run};
