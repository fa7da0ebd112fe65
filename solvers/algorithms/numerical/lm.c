/* Levenberg-Marquardt: damped least squares whose damping follows the error.
 *
 * Far from a solution the damping is large and the step is a cautious one downhill; near it the
 * damping vanishes and the step is Newton's (Chan and Lawrence 1988; Sugihara 2011). Each goal is
 * damped by its own error, so a limb in trouble does not slow the others. No step is ever taken
 * back, which would waste a lane's iteration: after a rise in error the damping grows instead. */
#include "solvers/core/error.h"
#include "solvers/linear/damped.h"
#include "solvers/search/search.h"

typedef enum damping_rule {
    DAMPING_ADAPTIVE,
    DAMPING_WAMPLER,
    DAMPING_CHAN,
    DAMPING_SUGIHARA
} damping_rule;

typedef struct lm {
    search search;
    damped system;
    real gain, floor; /* damping = gain * merit + floor */
    real longest_step;
    bool per_goal;
} lm;

static const ikb_option options[] = {
    {"lambda", IKB_OPTION_NUMBER, 0.05, 0, 1e6,
     "damping per squared error; or the constant of a named damping rule", NULL, 0.003, 3},
    {"damping", IKB_OPTION_CHOICE, DAMPING_ADAPTIVE, 0, 3,
     "with E half the squared error: lambda, lambda E or E + lambda; these three take the bare "
     "textbook step",
     "adaptive|wampler|chan|sugihara"},
    {"floor", IKB_OPTION_NUMBER, 0, 0, 1e6,
     "least damping; never below what the precision can resolve"},
    {"per-goal", IKB_OPTION_FLAG, 1, 0, 1, "damp each goal by its own error, not by the total"},
    {"max-step", IKB_OPTION_NUMBER, 0, 0, 1e3,
     "largest change of a joint in one step, in radians; 0 for no cap"},
    LIMITS_OPTION(LIMITS_DROP),
    DAMPED_OPTIONS,
    {0}};

static void step(search *base) {
    lm *self = (lm *)base;
    wave *w = &base->wave;
    wide gain = self->gain / (w->trust * w->trust);
    for (int g = 0; g < w->model.goal_count; g++) {
        wide merit = self->per_goal ? w->errors[g].merit : w->merit;
        self->system.damping[g] = madd(merit, gain, splat(self->floor));
    }
    damped_step(&self->system, base);
    jacobian_advance(&self->system.jacobian, self->longest_step);
}

static void use_textbook_rule(lm *self, damping_rule rule, const ikb_options *given) {
    static const double published[] = {
        [DAMPING_WAMPLER] = 1e-4, [DAMPING_CHAN] = 0.1, [DAMPING_SUGIHARA] = 1e-4};
    real lambda = (real)(ikb_option_given(given, "lambda") ? ikb_option_value(given, "lambda")
                                                           : published[rule]);
    search_make_textbook(&self->search, given);
    self->gain = rule == DAMPING_WAMPLER ? 0 : (rule == DAMPING_CHAN ? lambda : 1) / 2;
    self->floor = rule == DAMPING_CHAN ? REAL_TINY : lambda + REAL_TINY;
    self->per_goal &= ikb_option_given(given, "per-goal");
    self->system.limits = ikb_option_given(given, "limits") ? self->system.limits : LIMITS_CLAMP;
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    lm *self = (lm *)base;
    TRY(damped_init(&self->system, &base->wave, given, error));
    self->gain = (real)ikb_option_value(given, "lambda") * model_crowding(&base->wave.model);
    self->floor = (real)fmax(ikb_option_value(given, "floor"), damped_least_damping(&self->system));
    self->per_goal = ikb_option_value(given, "per-goal") != 0;
    self->longest_step = (real)ikb_option_value(given, "max-step");
    damping_rule rule = (damping_rule)ikb_option_value(given, "damping");
    if (rule != DAMPING_ADAPTIVE) {
        use_textbook_rule(self, rule, given);
    }
    return IKB_OK;
}

static const algorithm steps = {sizeof(lm), prepare, step};

const ikb_method METHOD(lm) = {
    ITERATIVE(&steps), .name = "lm",
    .summary = "Levenberg-Marquardt: least squares with adaptive damping",
    .source = "Chan and Lawrence 1988; Sugihara 2011", .options = options};
