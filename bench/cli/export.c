/* ikbench export: a scenario's rig and problems, for a solver that runs elsewhere. */
#include <inttypes.h>

#include "bench/cli/command.h"
#include "bench/tools/export/export.h"
#include "solvers/core/error.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    const char *folder = flag_text(given, "out");
    if (!folder) {
        return FAIL(error, IKB_BAD_INPUT, "give the folder to write with --out DIR");
    }
    scenario *from;
    TRY(scenario_from_flags(&from, given, error));
    ikb_status status = export_scenario(folder, from, error);
    if (status == IKB_OK) {
        fprintf(stderr,
                "Wrote %" PRIu64
                " problems. Give their answers the columns of %s/starts.csv, then:\n"
                "  ikbench judge %s/scenario.yaml --answers FILE\n",
                from->count, folder, folder);
    }
    scenario_destroy(from);
    return status;
}

static const flag own_flags[] = {{"out", "DIR", "the folder to write"}, {0}};

const command export_command = {
    .name = "export",
    .usage = "[SCENARIO] [--rig FILE --tip LINK...] --out DIR",
    .summary = "Write a scenario's rig and problems for a solver in any language",
    .details =
        "Writes task.json (joints, goals and tolerances), rig.urdf (unless the rig has ball\n"
        "joints), targets.csv, starts.csv, labels.csv, and scenario.yaml, which gives 'judge'\n"
        "and 'run' the very same problems.\n\n"
        "  ikbench export panda --count 1000 --out problems",
    .flags = {task_flags, sample_flags, own_flags},
    .most_operands = 1,
    .run = run};
