/* ikbench worker: the process that `run` starts for its solvers. */
#include "bench/cli/command.h"
#include "bench/run/serve.h"

static ikb_status serve(const arguments *given, ikb_error *error) {
    (void)given;
    return worker_serve(error);
}

const command worker_command = {.name = "worker", .usage = "", .run = serve};
