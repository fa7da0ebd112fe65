/* ikbench micro */
#include "bench/run/micro/micro.h"

#include "bench/cli/command.h"
#include "bench/run/micro/checks.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

static ikb_status time_checks(const arguments *given, int rounds, ikb_error *error) {
    scenario *from;
    TRY(scenario_from_flags(&from, given, error));
    check_timings results;
    ikb_status status = checks_measure(&results, from, rounds, error);
    scenario_destroy(from);
    TRY(status);
    puts("kernel,isa,precision,ns,poses,free");
    for (const check_timing *row = results.rows; row < results.rows + results.count; row++) {
        printf("collision check,%s,%s,%.4g,%zu,%zu\n", ikb_isa_name(row->isa),
               precision_name(row->precision), row->ns, row->poses, row->free);
    }
    return IKB_OK;
}

static ikb_status time_kernels(int rounds, ikb_error *error) {
    micro_results results;
    TRY(micro_measure(&results, rounds, error));
    puts("kernel,isa,precision,ns,flops,gflops,peak_gflops,share_of_peak");
    for (const kernel_timing *row = results.rows; row < results.rows + results.count; row++) {
        double rate = row->flops / row->ns;
        printf("%s,%s,%s,%.4g,%.0f,%.4g,%.4g,%.3f\n", row->name, ikb_isa_name(row->isa),
               precision_name(row->precision), row->ns, row->flops, rate, row->peak_flops_per_ns,
               rate / row->peak_flops_per_ns);
    }
    return IKB_OK;
}

static ikb_status run(const arguments *given, ikb_error *error) {
    long long rounds = 30;
    TRY(flag_integer(&rounds, given, "rounds", 1, 100000, error));
    bool has_task = arguments_operands(given).count > 0;
    for (const flag *each = task_flags; each->name; each++) {
        has_task |= flag_given(given, each->name);
    }
    return has_task ? time_checks(given, (int)rounds, error) : time_kernels((int)rounds, error);
}

static const flag flags[] = {{"rounds", "N", "interleaved rounds, of which the best counts (30)"},
                             {0}};

const command micro_command = {
    .name = "micro",
    .usage = "[SCENARIO] [--rig FILE --tip LINK...] [--rounds N]",
    .summary = "Time the kernels of one iteration against this CPU's arithmetic peak",
    .details =
        "Prints CSV. Times and operations are per problem, on an arm of seven hinges with a pose\n"
        "goal. Forward kinematics includes its sines and cosines. The peak is the rate of\n"
        "independent multiply-adds in the same instruction set and precision.\n\n"
        "Given a task with collisions, it times the check instead, with forward kinematics, on "
        "the\n"
        "poses that the targets come from (or else on the starts), and counts those that are "
        "free.\n\n"
        "  ikbench micro panda-shelf",
    .flags = {flags, task_flags},
    .most_operands = 1,
    .run = run};
