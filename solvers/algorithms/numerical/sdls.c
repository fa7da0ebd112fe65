/* Selectively damped least squares (Buss and Kim 2005).
 *
 * Each term of the pseudoinverse step, (u'e) v / sigma, is capped by itself. A unit of error along
 * u asks the tips to move by N, the sum of the lengths of u's parts. The joints that answer it
 * would move them by M = sum of |v_j| rho_j / sigma if none undid another's work, where rho_j is
 * how far joint j moves the tips. When M is much the larger the joints are fighting, the linear
 * model will not hold for long, and the term may move a joint by only N / M of the largest step. */
#include "solvers/core/error.h"
#include "solvers/linear/svd.h"

typedef struct sdls {
    search search;
    svd system;
    wide *leverage; /* rho, per freedom */
    real longest_term, longest_error, longest_step;
} sdls;

static const ikb_option options[] = {
    {"gamma", IKB_OPTION_NUMBER, 8, 1e-6, 1e3,
     "largest change of a joint for one singular value, before N / M scales it down", NULL, 0.3,
     30},
    {"max-error", IKB_OPTION_NUMBER, 0.5, 0, 1e3,
     "longest position error to chase in one step, in reaches; 0 for no cap", NULL, 0.05, 2},
    {"max-step", IKB_OPTION_NUMBER, 1.2, 0, 1e3,
     "largest change of a joint in one step, in radians; 0 for no cap", NULL, 0.1, 3},
    SVD_OPTIONS,
    PATIENCE_OPTION(8),
    {0}};

/* The sum of the lengths of a column's parts: each position and each rotation is one. */
static wide summed_lengths(const wide *column, int rows) {
    wide sum = splat(0);
    for (int row = 0; row < rows; row += 3) {
        sum += wvec_length(wvec_read(column + row));
    }
    return sum;
}

static wide selective_gain(const sdls *self, const svd_term *term) {
    wide inverse = 1 / term->square;
    wide effort = splat(0);
    wide largest = splat(0);
    for (int f = 0; f < self->system.columns; f++) {
        effort = madd(wabs(term->right[f]), self->leverage[f], effort);
        largest = wmax(wabs(term->right[f]), largest);
    }
    wide asked = summed_lengths(term->left, self->system.rows);
    wide cap = wmin(asked / (effort * inverse), splat(1)) * self->longest_term;
    return wmin(cap / (largest * wabs(term->share)), inverse);
}

static void step(search *base) {
    sdls *self = (sdls *)base;
    svd *system = &self->system;
    errors_clamp(&base->wave, self->longest_error);
    svd_factor(system, base);
    for (int f = 0; f < system->columns; f++) {
        self->leverage[f] = summed_lengths(system->matrix + (size_t)f * system->rows, system->rows);
    }
    for (svd_term *term = system->terms; term < system->terms + system->rows; term++) {
        term->gain =
            pick(svd_term_counts(system, term, splat(0)), selective_gain(self, term), splat(0));
    }
    svd_step(system);
    jacobian_advance(&system->jacobian, self->longest_step);
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    sdls *self = (sdls *)base;
    self->leverage = ARENA_NEW(&base->wave.memory, wide, base->wave.model.freedom_count);
    self->longest_term = (real)ikb_option_value(given, "gamma");
    self->longest_error = (real)ikb_option_value(given, "max-error");
    self->longest_step = (real)ikb_option_value(given, "max-step");
    return svd_init(&self->system, &base->wave, given, error);
}

static const algorithm steps = {sizeof(sdls), prepare, step};

const ikb_method METHOD(sdls) = {ITERATIVE(&steps), .name = "sdls",
                                 .summary = "selectively damped least squares",
                                 .source = "Buss and Kim 2005", .options = options};
