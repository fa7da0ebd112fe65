/* ikbench micro */
#include "bench/run/micro/micro.h"

#include "bench/cli/command.h"
#include "solvers/core/error.h"
#include "solvers/core/registry.h"

static ikb_status run(const arguments *given, ikb_error *error) {
    long long rounds = 30;
    TRY(flag_integer(&rounds, given, "rounds", 1, 100000, error));
    micro_results results;
    TRY(micro_measure(&results, (int)rounds, error));
    puts("kernel,isa,precision,ns,flops,gflops,peak_gflops,share_of_peak");
    for (const kernel_timing *row = results.rows; row < results.rows + results.count; row++) {
        double rate = row->flops / row->ns;
        printf("%s,%s,%s,%.4g,%.0f,%.4g,%.4g,%.3f\n", row->name, ikb_isa_name(row->isa),
               precision_name(row->precision), row->ns, row->flops, rate, row->peak_flops_per_ns,
               rate / row->peak_flops_per_ns);
    }
    return IKB_OK;
}

static const flag flags[] = {{"rounds", "N", "interleaved rounds, of which the best counts (30)"},
                             {0}};

const command micro_command = {
    .name = "micro",
    .usage = "[--rounds N]",
    .summary = "Time the kernels of one iteration against this CPU's arithmetic peak",
    .details =
        "Prints CSV. Times and operations are per problem, on an arm of seven hinges with a pose\n"
        "goal. Forward kinematics includes its sines and cosines. The peak is the rate of\n"
        "independent multiply-adds in the same instruction set and precision.",
    .flags = {flags},
    .run = run};
