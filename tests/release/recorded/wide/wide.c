/* wide: an ikbench solver on the lane layer. As it stands, it is damped least squares with a
 * damping that follows the error. Put your own method in step().
 *
 * A `wide` holds one number from each of several problems, and this file is compiled once for each
 * instruction set and precision. Never branch on a wide value: use pick(). The layer measures the
 * errors, restarts, and refills lanes. Its headers say what it offers: solvers/lanes/search.h,
 * wave.h, jacobian.h, damped.h and wide.h. */
#include "solvers/lanes/damped.h"
#include "solvers/lanes/search.h"

/* One per thread. The search comes first. */
typedef struct solver {
    search search;
    damped system;
    real damping;
} solver;

/* Help, validation, sweeps and tuning all come from this list. */
static const ikb_option options[] = {{.name = "damping",
                                      .kind = IKB_OPTION_NUMBER,
                                      .initial = 0.1,
                                      .least = 0,
                                      .most = 1000,
                                      .help = "damping per unit of squared error",
                                      .tune_least = 0.001,
                                      .tune_most = 10},
                                     LIMITS_OPTION(LIMITS_DROP),
                                     DAMPED_OPTIONS,
                                     {0}};

/* Improves the pose in every lane. */
static void step(search *base) {
    solver *self = (solver *)base;
    wide least = splat((real)damped_least_damping(&self->system));
    for (int g = 0; g < base->wave.model.goal_count; g++) {
        self->system.damping[g] = least + base->wave.errors[g].merit * self->damping;
    }
    damped_step(&self->system, base);
    jacobian_advance(&self->system.jacobian, 0);
}

/* Reads options, and takes any memory with ARENA_NEW(&base->wave.memory, wide, count). */
static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    solver *self = (solver *)base;
    self->damping = (real)ikb_option_value(given, "damping");
    return damped_init(&self->system, &base->wave, given, error);
}

static const algorithm steps = {sizeof(solver), prepare, step};

const ikb_method METHOD(plugin) = {ITERATIVE(&steps), .name = "wide",
                                   .summary = "damped least squares, one problem per lane",
                                   .options = options};
