/* ikbench run: the benchmark. */
#include "bench/cli/run.h"

#include <stdlib.h>

#include "base/units.h"
#include "bench/cli/compare.h"
#include "bench/store/merge.h"
#include "solvers/core/error.h"

/* With no scenario named, a run is a first look at some 400 variants, and should take a minute. */
static const double DEFAULT_SUITE_SLICE = 4e-3;

static const flag own_flags[] = {
    {"out", "DIR", "the run's folder; by default a fresh one under results/"},
    {"resume", NULL, "complete the run in --out"},
    {"add", NULL, "add solvers or scenarios to the run in --out"},
    {"shard", "I/N", "do only part I of N, counting from 0; see 'ikbench merge'"},
    {"no-timing", NULL, "measure quality alone: no throughput, latency or convergence"},
    {"rounds", "N", "interleaved timing rounds (9; with --against, 31)"},
    {"slice", "TIME",
     "what each variant fills in a round, in s, ms or us (10ms; with no scenario, 4ms)"},
    {"pin", NULL, "keep each timed thread on one core"},
    {"batch", "N", "problems in each timed call of a solver (all at once)"},
    {"against", "PROGRAM", "time another build of ikbench in the same rounds, and compare the two"},
    {"timeout", "TIME", "how long one problem may take before it counts as a hang (10s)"},
    {0}};

ikb_status flag_seconds(double *seconds, const arguments *given, const char *name,
                        ikb_error *error) {
    const char *text = flag_text(given, name);
    if (!text) {
        return IKB_OK;
    }
    if (text_to_quantity(seconds, text, TIME_UNITS) && *seconds > 0 && *seconds <= 86400) {
        return IKB_OK;
    }
    return FAIL(error, IKB_BAD_INPUT, "--%s is a time of up to a day, such as 2s or 50ms, not '%s'",
                name, text);
}

plan_choices choices_from_flags(const arguments *given) {
    return (plan_choices){.solvers = flag_values(given, "solver"),
                          .isas = flag_text(given, "isa"),
                          .precisions = flag_text(given, "precision"),
                          .threads = flag_text(given, "threads"),
                          .plugins = flag_values(given, "plugin")};
}

static ikb_status read_settings(run_settings *settings, const arguments *given, ikb_error *error) {
    bool untimed = flag_given(given, "no-timing");
    if (untimed && (flag_given(given, "rounds") || flag_given(given, "slice"))) {
        return FAIL(error, IKB_BAD_INPUT, "--no-timing leaves no use for --rounds or --slice");
    }
    long long rounds = untimed ? 0 : SETTING_UNSET;
    TRY(flag_integer(&rounds, given, "rounds", 1, 10000, error));
    settings->timing.rounds = (int)rounds;
    TRY(flag_seconds(&settings->timing.slice, given, "slice", error));
    TRY(flag_seconds(&settings->timeout, given, "timeout", error));
    const char *part = flag_text(given, "shard");
    if (part && !shard_from_text(&settings->part, part)) {
        return FAIL(error, IKB_BAD_INPUT,
                    "--shard is I/N, with I from 0 to N-1 and N at most %d, not '%s'", SHARD_LIMIT,
                    part);
    }
    return IKB_OK;
}

static ikb_status read_request(run_request *request, const arguments *given, ikb_error *error) {
    request->mode = flag_given(given, "resume") ? RUN_RESUME : RUN_NEW;
    request->mode = flag_given(given, "add") ? RUN_ADD : request->mode;
    request->folder = flag_text(given, "out");
    if (request->mode != RUN_NEW && !request->folder) {
        return FAIL(error, IKB_BAD_INPUT, "--resume and --add need the run's folder: --out DIR");
    }
    request->command = arguments_words(given);
    request->summary = stdout;
    long long batch = 0;
    TRY(flag_integer(&batch, given, "batch", 1, INT_MAX, error));
    request->choices = choices_from_flags(given);
    request->choices.pinned = flag_given(given, "pin");
    request->choices.batch = (int)batch;
    return read_settings(&request->settings, given, error);
}

static bool any_given(const arguments *given, const flag *flags) {
    while (flags->name && !flag_given(given, flags->name)) {
        flags++;
    }
    return flags->name;
}

static ikb_status load_scenarios(run_request *request, const arguments *given, ikb_error *error) {
    scenario_overrides overrides = overrides_from_flags(given);
    text_list sources = arguments_operands(given);
    for (int i = 0; i < sources.count; i++) {
        TRY(scenarios_load(&request->scenarios, sources.items[i], &overrides, error));
    }
    bool describes_problems = any_given(given, task_flags) || any_given(given, sample_flags);
    if (sources.count > 0 || (request->mode != RUN_NEW && !describes_problems)) {
        return IKB_OK;
    }
    if (!overrides.rig && request->mode == RUN_NEW && !flag_given(given, "slice")) {
        request->settings.timing.slice = DEFAULT_SUITE_SLICE;
    }
    return scenarios_load(&request->scenarios, overrides.rig ? NULL : "default", &overrides, error);
}

static ikb_status read_against(run_request *request, regression_gate *gate, const arguments *given,
                               ikb_error *error) {
    request->against = flag_text(given, "against");
    if (!request->against && any_given(given, gate_flags)) {
        return FAIL(error, IKB_BAD_INPUT, "--fail-slower and --fail-worse need --against PROGRAM");
    }
    if (request->against && (request->mode != RUN_NEW || flag_given(given, "shard"))) {
        return FAIL(error, IKB_BAD_INPUT,
                    "--against times both builds in one go, and so takes no --resume, --add or "
                    "--shard");
    }
    return gate_from_flags(gate, given, error);
}

static ikb_status run(const arguments *given, ikb_error *error) {
    run_request request = run_default_request();
    TRY(read_request(&request, given, error));
    regression_gate gate;
    TRY(read_against(&request, &gate, given, error));
    char folder[PATH_MAX];
    ikb_status status = load_scenarios(&request, given, error);
    if (status == IKB_OK) {
        status = run_execute(&request, folder, error);
    }
    scenario_list_free(&request.scenarios);
    if (status != IKB_OK || !request.against) {
        return status;
    }
    putchar('\n');
    report_request comparison = {.folders = {(const char *[]){folder}, 1}, .terminal = stdout};
    return compare_folders(comparison, gate, error);
}

const command run_command = {
    .name = "run",
    .usage = "[SCENARIO|SUITE|FILE.yaml ...] [FLAG...]",
    .summary = "Solve, judge and time scenarios, and write a report",
    .details =
        "With no scenario and no --rig it runs the default suite, or with --resume or --add the\n"
        "scenarios of the stored run. Unless told otherwise it tries each solver as scalar and "
        "best\n"
        "SIMD, in f32 and f64, and the SIMD builds on several threads too. It writes results.db,\n"
        "summary.csv, benchmark.json, report.html and figures/, and never overwrites a run.\n"
        "\n"
        "  ikbench run ur5 panda --solver dls --solver lm:restarts=100 --out arms\n"
        "  ikbench run --rig arm.urdf --tip tool0 --count 2000 --no-timing\n"
        "  ikbench run --add --out arms --plugin mine.so\n"
        "  ikbench run ur5 --against ../main/build/bench/cli/ikbench --fail-slower 5% --fail-worse",
    .flags = {task_flags, how_flags, sample_flags, own_flags, gate_flags},
    .most_operands = -1,
    .run = run};
