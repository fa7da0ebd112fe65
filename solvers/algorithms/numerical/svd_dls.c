/* Damped least squares through the singular value decomposition (Maciejewski and Klein 1988):
 *
 *     dq = sum of sigma / (sigma^2 + lambda^2) (u'e) v.
 *
 * With one lambda for every term that is the step of `dls`. The decomposition lets the damping go
 * only where it is needed: lambda^2 fades as 1 - (sigma / region)^2 (Chiaverini 1997), and the
 * directions that are far from singular take Newton's full step. Both lambda and the region grow
 * while steps raise the error. */
#include "solvers/core/error.h"
#include "solvers/linear/svd.h"

typedef struct svd_dls {
    search search;
    svd system;
    real damping, fade; /* lambda^2, and 1 / region^2 */
    real longest_error, longest_step;
} svd_dls;

static const ikb_option options[] = {
    {"lambda", IKB_OPTION_NUMBER, 0.003, 1e-9, 1e3, "damping, in reaches", NULL, 0.0003, 0.3},
    {"region", IKB_OPTION_NUMBER, 0.05, 0, 1e3,
     "only singular values below this are damped, in reaches; 0 damps all alike", NULL, 0.002, 1},
    {"max-error", IKB_OPTION_NUMBER, 0.5, 0, 1e3,
     "longest position error to chase in one step, in reaches; 0 for no cap", NULL, 0.05, 2},
    {"max-step", IKB_OPTION_NUMBER, 1.2, 0, 1e3,
     "largest change of a joint in one step, in radians; 0 for no cap", NULL, 0.1, 3},
    SVD_OPTIONS,
    PATIENCE_OPTION(8),
    {0}};

static void step(search *base) {
    svd_dls *self = (svd_dls *)base;
    svd *system = &self->system;
    errors_clamp(&base->wave, self->longest_error);
    svd_factor(system, base);
    wide most = self->damping + wave_caution(&base->wave, base->wave.merit);
    for (svd_term *term = system->terms; term < system->terms + system->rows; term++) {
        wide damping = wmax(most - term->square * (self->fade * self->damping), splat(0));
        term->gain =
            pick(svd_term_counts(system, term, splat(0)), 1 / (term->square + damping), splat(0));
    }
    svd_step(system);
    jacobian_advance(&system->jacobian, self->longest_step);
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    svd_dls *self = (svd_dls *)base;
    double lambda = ikb_option_value(given, "lambda");
    double region = ikb_option_value(given, "region");
    self->damping = (real)(lambda * lambda);
    self->fade = region > 0 ? (real)pow(fmax(region, 1e-12), -2) : 0;
    self->longest_error = (real)ikb_option_value(given, "max-error");
    self->longest_step = (real)ikb_option_value(given, "max-step");
    return svd_init(&self->system, &base->wave, given, error);
}

static const algorithm steps = {sizeof(svd_dls), prepare, step};

const ikb_method METHOD(svd_dls) = {
    ITERATIVE(&steps), .name = "svd-dls",
    .summary = "least squares that damps only the nearly singular directions",
    .source = "Maciejewski and Klein 1988; Chiaverini 1997", .options = options};
