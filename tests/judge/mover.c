/* A solver that turns the first joint, which its task holds still, and always to the same value. */
#include <ikbench/plugin.h>

static void solve_one(void *state, const ikb_problem *problem, double *answer, ikb_result *result) {
    (void)state, (void)result;
    memcpy(answer, problem->start, 6 * sizeof *answer);
    answer[0] = 0.3;
}

const ikb_plugin *ikb_plugin_entry(void) {
    static const ikb_method method = {.size = sizeof method,
                                      .name = "mover",
                                      .summary = "moves the first of six joints",
                                      .isa = IKB_ISA_SCALAR,
                                      .solve_one = solve_one};
    static const ikb_method *const methods[] = {&method};
    static const ikb_plugin plugin = {sizeof plugin, IKB_PLUGIN_VERSION, methods, 1};
    return &plugin;
}
