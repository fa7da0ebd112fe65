/* Puts a solver together from its method, a batch driver and the controls. */
#include <stdlib.h>

#include "solvers/core/error.h"
#include "solvers/core/features.h"
#include "solvers/core/options.h"
#include "solvers/core/recentre.h"
#include "solvers/core/registry.h"
#include "solvers/core/sized.h"
#include "solvers/core/solver.h"
#include "solvers/search/single_search.h"

static void drive_singly(void *search, const ikb_batch *batch) {
    single_search_solve(search, batch);
}

static ikb_status choose_driver(ikb_solver *solver, const ikb_task *task,
                                const ikb_options *options, ikb_error *error) {
    if (solver->method.solve_batch) {
        solver->drive = solver->method.solve_batch;
        solver->driver = solver->state;
        return IKB_OK;
    }
    single_search *search = NULL;
    ikb_status status =
        single_search_create(&search, &solver->method, solver->state, task, options, error);
    solver->drive = drive_singly;
    solver->driver = search;
    solver->driver_table_bytes = status == IKB_OK ? single_search_table_bytes(search) : 0;
    return status;
}

static ikb_status fill_solver(ikb_solver *solver, const ikb_task *task,
                              const ikb_solver_config *given, ikb_error *error) {
    ikb_solver_config config = ikb_default_solver_config();
    if (!sized_read(&config, given, 0)) {
        return FAIL(error, IKB_BAD_INPUT, "start from ikb_default_solver_config()");
    }
    const ikb_method *found;
    TRY(registry_find(&found, &config, error));
    ikb_method *method = &solver->method;
    method->size = sizeof *method;
    if (!sized_read(method, found, 0) || !(method->solve_batch || method->solve_one)) {
        return FAIL(error, IKB_BAD_INPUT, "solver '%s' lacks its size or an entry point",
                    config.spec);
    }
    ikb_options options;
    TRY(options_parse(&options, method, config.spec, error));
    TRY(features_check_task(method, task, error));
    solver->task = task;
    vec3 origin = {0, 0, 0};
    if (method->precision == IKB_F32) {
        TRY(task_recentre(&solver->centred, &origin, task, error));
    }
    const ikb_task *posed = solver->centred ? solver->centred : task;
    if (method->create) {
        TRY(method->create(&solver->state, method, posed, &options, error));
        solver->has_state = true;
    }
    TRY(choose_driver(solver, posed, &options, error));
    return controls_create(&solver->controls, task, solver->centred ? &origin : NULL, error);
}

ikb_status ikb_solver_create(ikb_solver **solver, const ikb_task *task,
                             const ikb_solver_config *config, ikb_error *error) {
    ikb_error unread;
    error = error ? error : &unread;
    error->message[0] = '\0';
    *solver = calloc(1, sizeof **solver);
    ikb_status status = *solver ? fill_solver(*solver, task, config, error) : FAIL_MEMORY(error);
    if (status != IKB_OK) {
        ikb_solver_destroy(*solver);
        *solver = NULL;
    }
    return status;
}

void ikb_solver_destroy(ikb_solver *solver) {
    if (!solver) {
        return;
    }
    controls_destroy(solver->controls);
    if (solver->drive == drive_singly) {
        single_search_destroy(solver->driver);
    }
    if (solver->has_state && solver->method.destroy) {
        solver->method.destroy(solver->state);
    }
    ikb_task_destroy(solver->centred);
    free(solver);
}
