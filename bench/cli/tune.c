/* ikbench tune: each solver's best options, or the best way to use this CPU. */
#include "bench/tools/tune/tune.h"

#include <stdlib.h>

#include "bench/cli/run.h"
#include "solvers/core/error.h"

enum { USUAL_TRIALS = 100, MOST_TRIALS = 10000, MOST_SAMPLE = 16384 };

static const flag own_flags[] = {
    {"rate", "RATE", "aim at the fastest that solves this share, such as 0.95 or 95% (99.9%)"},
    {"within", "TIME", "aim at the most accurate that takes no longer a solve, such as 5us"},
    {"trials", "N", "the settings to try for each solver (100)"},
    {"cpu", NULL, "search instruction set, precision, threads, pinning and batch size instead"},
    {"batch", "LIST", "with --cpu, the batch sizes to try"},
    {"sample", "N", "the problems that the choice is made on (enough to show the rate)"},
    {"timeout", "TIME", "how long a solver may be silent before it counts as hung (10s)"},
    {"out", "DIR", "the folder for the preset and the report; by default a fresh one"},
    {0}};

static ikb_status read_aim(aim *goal, const arguments *given, ikb_error *error) {
    double seconds = 0;
    TRY(flag_seconds(&seconds, given, "within", error));
    *goal = (aim){.rate = 0.999, .within_ns = seconds * 1e9};
    const char *text = flag_text(given, "rate");
    if (!text) {
        return IKB_OK;
    }
    char *unit;
    goal->rate = strtod(text, &unit);
    bool is_percentage = strcmp(unit, "%") == 0;
    goal->rate /= is_percentage ? 100 : 1;
    return (is_percentage || !*unit) && goal->rate > 0 && goal->rate <= 1
               ? IKB_OK
               : FAIL(error, IKB_BAD_INPUT,
                      "--rate is a share above 0 and up to 1, such as 0.999 or 99.9%%, not '%s'",
                      text);
}

static ikb_status read_batches(tune_request *request, arena *memory, const char *list,
                               ikb_error *error) {
    for (const char *at = list; at;) {
        char *end;
        long size = strtol(at, &end, 10);
        if (size < 1 || size > INT_MAX || (*end && *end != ',')) {
            return FAIL(error, IKB_BAD_INPUT,
                        "--batch is a list of sizes from 1 up, such as 16,256, not '%s'", list);
        }
        APPEND(memory, request->batches, (int)size);
        at = *end ? end + 1 : NULL;
    }
    return IKB_OK;
}

static ikb_status check_flags(const arguments *given, ikb_error *error) {
    static const char *const rivals[][2] = {
        {"rate", "within"}, {"cpu", "within"}, {"cpu", "trials"}};
    for (size_t i = 0; i < COUNT_OF(rivals); i++) {
        if (flag_given(given, rivals[i][0]) && flag_given(given, rivals[i][1])) {
            return FAIL(error, IKB_BAD_INPUT, "--%s leaves no use for --%s", rivals[i][0],
                        rivals[i][1]);
        }
    }
    return flag_given(given, "batch") && !flag_given(given, "cpu")
               ? FAIL(error, IKB_BAD_INPUT,
                      "--batch needs --cpu; options are tuned at the scenario's own 'batch'")
               : IKB_OK;
}

static ikb_status read_request(tune_request *request, arena *memory, const arguments *given,
                               ikb_error *error) {
    long long trials = USUAL_TRIALS;
    long long sample = 0;
    TRY(check_flags(given, error));
    TRY(flag_integer(&trials, given, "trials", 1, MOST_TRIALS, error));
    TRY(flag_integer(&sample, given, "sample", 1, MOST_SAMPLE, error));
    *request = (tune_request){.folder = flag_text(given, "out"),
                              .command = arguments_words(given),
                              .sources = arguments_operands(given),
                              .overrides = overrides_from_flags(given),
                              .choices = choices_from_flags(given),
                              .for_cpu = flag_given(given, "cpu"),
                              .trials = (int)trials,
                              .sample = (size_t)sample,
                              .timeout = USUAL_TIMEOUT,
                              .summary = stdout};
    TRY(read_aim(&request->goal, given, error));
    TRY(flag_seconds(&request->timeout, given, "timeout", error));
    return read_batches(request, memory, flag_text(given, "batch"), error);
}

static ikb_status tune(const arguments *given, ikb_error *error) {
    arena memory = {0};
    tune_request request;
    ikb_status status = read_request(&request, &memory, given, error);
    if (status == IKB_OK) {
        status = tune_execute(&request, error);
    }
    arena_free(memory);
    return status;
}

const command tune_command = {
    .name = "tune",
    .usage = "[SCENARIO|SUITE|FILE.yaml ...] [FLAG...]",
    .summary = "Find each solver's best options, or the best way to use this CPU",
    .details =
        "Every solver gets the same number of trials, on other seeds than the scenario's own. An\n"
        "option that a spec sets stays as it is, and one that it sweeps takes only those values.\n"
        "It writes preset.yaml, which 'ikbench run' accepts, trials.csv, and a report on the\n"
        "scenario's own seed.\n"
        "\n"
        "  ikbench tune panda --solver dls --solver lm --rate 99.9% --out tuned\n"
        "  ikbench tune chain-10 --within 2us\n"
        "  ikbench tune --cpu tuned/preset.yaml --out tuned-here",
    .flags = {own_flags, task_flags, how_flags, sample_flags},
    .most_operands = -1,
    .run = tune};
