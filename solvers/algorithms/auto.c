/* Chooses a method for the task. */
#include <stdio.h>

#include "solvers/lanes/wide.h"
#include "solvers/registry.h"

static const ikb_option options[] = {
    {"iterations", IKB_OPTION_INTEGER, 100, 0, 1e7, "most iterations in one search"},
    {"restarts", IKB_OPTION_INTEGER, 100, 0, 1e5, "further searches after the first has failed"},
    {"race", IKB_OPTION_FLAG, 0, 0, 1,
     "give all lanes to one problem, each with a search of its own: for single queries"},
    {0}};

static ikb_status create(void **state, const ikb_method *method, const ikb_task *task,
                         const ikb_options *given, ikb_error *error) {
    char spec[128];
    (void)snprintf(spec, sizeof spec, "lm:iterations=%d,restarts=%d,race=%d",
                   (int)ikb_option_value(given, "iterations"),
                   (int)ikb_option_value(given, "restarts"), (int)ikb_option_value(given, "race"));
    ikb_solver_config config = ikb_default_solver_config();
    config.spec = spec;
    config.isa = method->isa;
    config.precision = method->precision;
    return ikb_solver_create((ikb_solver **)state, task, &config, error);
}

static void destroy(void *state) {
    ikb_solver_destroy(state);
}

static void solve(void *state, const ikb_batch *batch) {
    ikb_solve(state, batch);
}

static void usage(const void *state, ikb_usage *out) {
    *out = solver_usage(state);
}

const ikb_method METHOD(auto) = {
    METHOD_VARIANT,   .name = "auto",     .summary = "the best method for the rig and its goals",
    .source = "",     .options = options, .flags = IKB_METHOD_ITERATIVE,
    .create = create, .destroy = destroy, .solve_batch = solve,
    .usage = usage};
