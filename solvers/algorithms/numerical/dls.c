/* Damped least squares: dq = J' (J J' + lambda^2)^-1 e (Wampler 1986; Nakamura and Hanafusa 1986).
 *
 * The constant damping keeps the step bounded near singular poses. As Buss and Kim (2005) advise,
 * a far target is brought nearer and a long step is scaled down. Lengths are measured in reaches,
 * so one lambda suits rigs of any size. A small lambda makes the chain thrash at a target out of
 * reach, so it grows while steps raise the error, unless `shrink` is 1. */
#include "solvers/core/error.h"
#include "solvers/linear/damped.h"
#include "solvers/search/search.h"

typedef struct dls {
    search search;
    damped system;
    real damping, longest_error, longest_step;
} dls;

static const ikb_option options[] = {
    {"lambda", IKB_OPTION_NUMBER, 0.002, 1e-9, 1e3, "damping, in reaches", NULL, 0.001, 0.3},
    {"max-error", IKB_OPTION_NUMBER, 0.5, 0, 1e3,
     "longest position error to chase in one step, in reaches; 0 for no cap", NULL, 0.05, 2},
    {"max-step", IKB_OPTION_NUMBER, 1, 0, 1e3,
     "largest change of a joint in one step, in radians; 0 for no cap", NULL, 0.1, 3},
    LIMITS_OPTION(LIMITS_DROP),
    DAMPED_OPTIONS,
    PATIENCE_OPTION(5),
    {0}};

static void step(search *base) {
    dls *self = (dls *)base;
    wave *w = &base->wave;
    for (int g = 0; g < w->model.goal_count; g++) {
        self->system.damping[g] = self->damping + wave_caution(w, w->errors[g].merit);
    }
    errors_clamp(w, self->longest_error);
    damped_step(&self->system, base);
    jacobian_advance(&self->system.jacobian, self->longest_step);
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    dls *self = (dls *)base;
    TRY(damped_init(&self->system, &base->wave, given, error));
    double lambda = ikb_option_value(given, "lambda");
    self->damping = (real)fmax(lambda * lambda * model_crowding(&base->wave.model),
                               damped_least_damping(&self->system));
    self->longest_error = (real)ikb_option_value(given, "max-error");
    self->longest_step = (real)ikb_option_value(given, "max-step");
    return IKB_OK;
}

static const algorithm steps = {sizeof(dls), prepare, step};

const ikb_method METHOD(dls) = {ITERATIVE(&steps), .name = "dls",
                                .summary = "damped least squares with constant damping",
                                .source = "Wampler 1986; Buss and Kim 2005", .options = options};
