/* A solver: one method, bound to a task, with its workspace. */
#include <stdlib.h>

#include "solvers/core/controls.h"
#include "solvers/core/error.h"
#include "solvers/core/options.h"
#include "solvers/core/registry.h"
#include "solvers/core/sized.h"
#include "solvers/search/single_search.h"

struct ikb_solver {
    ikb_method method; /* a copy at this release's size */
    void *state;
    bool has_state;
    single_search *single; /* only for a method without a batch entry point */
    controls *controls;
};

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
    if (method->create) {
        TRY(method->create(&solver->state, method, task, &options, error));
        solver->has_state = true;
    }
    if (!method->solve_batch) {
        TRY(single_search_create(&solver->single, method, solver->state, task, &options, error));
    }
    return controls_create(&solver->controls, task, error);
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
    single_search_destroy(solver->single);
    if (solver->has_state && solver->method.destroy) {
        solver->method.destroy(solver->state);
    }
    free(solver);
}

void solver_solve_plain(ikb_solver *solver, const ikb_batch *batch) {
    if (solver->single) {
        single_search_solve(solver->single, batch);
    } else {
        solver->method.solve_batch(solver->state, batch);
    }
}

static void solve_slice(void *solver, const ikb_batch *slice) {
    solver_solve_plain(solver, slice);
}

void ikb_solve(ikb_solver *solver, const ikb_batch *batch) {
    ikb_batch whole = ikb_default_batch();
    if (!sized_read(&whole, batch, 0) || whole.count == 0) {
        return;
    }
    if (whole.blends || controls_soften(solver->controls)) {
        controls_solve(solver->controls, &whole, solve_slice, solver);
    } else {
        solver_solve_plain(solver, &whole);
    }
}

const ikb_method *solver_method(const ikb_solver *solver) {
    return &solver->method;
}

ikb_usage solver_usage(const ikb_solver *solver) {
    ikb_usage usage = {.size = sizeof usage};
    if (solver->method.usage) {
        solver->method.usage(solver->state, &usage);
    }
    usage.table_bytes += single_search_table_bytes(solver->single);
    return usage;
}

int solver_solve_all(ikb_solver *solver, const ikb_problem *problem, double *answers,
                     int capacity) {
    if (!solver->method.solve_all) {
        return -1;
    }
    return solver->method.solve_all(solver->state, problem, answers, capacity);
}
