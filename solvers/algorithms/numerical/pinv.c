/* Newton-Raphson with the Moore-Penrose pseudoinverse: dq = J+ e (Whitney 1969).
 *
 * Near a singular pose that step is huge and useless. So small singular values count as zero, a far
 * target is brought nearer, and a long step is scaled down, as in Buss and Kim (2005). The cutoff
 * rises while steps raise the error, which lets the chain settle at a target out of reach. */
#include "solvers/core/error.h"
#include "solvers/linear/svd.h"

typedef struct pinv {
    search search;
    svd system;
    real cutoff, longest_error, longest_step;
} pinv;

static const ikb_option options[] = {
    {"cutoff", IKB_OPTION_NUMBER, 1e-4, 0, 1,
     "singular values below this share of the largest count as zero", NULL, 1e-6, 0.1},
    {"max-error", IKB_OPTION_NUMBER, 0.5, 0, 1e3,
     "longest position error to chase in one step, in reaches; 0 for no cap", NULL, 0.05, 2},
    {"max-step", IKB_OPTION_NUMBER, 1.2, 0, 1e3,
     "largest change of a joint in one step, in radians; 0 for no cap", NULL, 0.1, 3},
    {"textbook", IKB_OPTION_FLAG, 0, 0, 1,
     "the bare step in the rig's units, with only the safeguards that are named"},
    SVD_OPTIONS,
    PATIENCE_OPTION(8),
    {0}};

static void step(search *base) {
    pinv *self = (pinv *)base;
    svd *system = &self->system;
    errors_clamp(&base->wave, self->longest_error);
    svd_factor(system, base);
    wide trust = base->wave.trust;
    wide cutoff = wmin(self->cutoff / (trust * trust), splat(self->cutoff + REAL(0.1)));
    for (svd_term *term = system->terms; term < system->terms + system->rows; term++) {
        term->gain = pick(svd_term_counts(system, term, cutoff), 1 / term->square, splat(0));
    }
    svd_step(system);
    jacobian_advance(&system->jacobian, self->longest_step);
}

static real safeguard(const ikb_options *given, const char *name) {
    bool bare = ikb_option_value(given, "textbook") != 0 && !ikb_option_given(given, name);
    return bare ? 0 : (real)ikb_option_value(given, name);
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    pinv *self = (pinv *)base;
    if (ikb_option_value(given, "textbook") != 0) {
        search_make_textbook(base, given);
    }
    TRY(svd_init(&self->system, &base->wave, given, error));
    self->cutoff = safeguard(given, "cutoff");
    self->longest_error = safeguard(given, "max-error");
    self->longest_step = safeguard(given, "max-step");
    self->system.drops &= safeguard(given, "limits") != 0;
    return IKB_OK;
}

static const algorithm steps = {sizeof(pinv), prepare, step};

const ikb_method METHOD(pinv) = {ITERATIVE(&steps), .name = "pinv",
                                 .summary = "Newton-Raphson with the pseudoinverse",
                                 .source = "Whitney 1969; Buss and Kim 2005", .options = options};
