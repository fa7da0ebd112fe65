/* A polynomial is monotonic between the roots of its derivative, and so has at most one root there.
 * So the roots of each derivative in turn bracket those of the one before, however close together
 * they lie. */
#include "solvers/algorithms/arms/interval_roots.h"

enum { MOST_STEPS = 64 };

/* Where a polynomial is negative and positive, on either side of each root. */
typedef struct brackets {
    wide negative[ROOT_DEGREE], positive[ROOT_DEGREE];
    mask is_open[ROOT_DEGREE];
} brackets;

/* Packs the intervals between `turns` in which the sign changes, and puts a guess in each. */
static void bracket(brackets *out, lane_points *roots, const wide *terms, int degree,
                    const lane_points *turns, mask lanes) {
    wide filled = splat(0);
    wide left = splat(-1);
    wide at_left = polynomial_at(terms, degree, left);
    for (int i = 0; i <= turns->most; i++) {
        wide right = turns->at[i];
        wide at_right = polynomial_at(terms, degree, right);
        mask rises = less(at_left, splat(0)) & less_equal(splat(0), at_right);
        mask falls = less(at_right, splat(0)) & less_equal(splat(0), at_left);
        mask changes = lanes & (rises | falls);
        out->negative[i] = out->positive[i] = splat(1);
        for (int slot = 0; slot <= i && any(changes); slot++) {
            mask here = changes & less_equal(filled, splat(slot));
            out->negative[slot] = pick(here, pick(rises, left, right), out->negative[slot]);
            out->positive[slot] = pick(here, pick(rises, right, left), out->positive[slot]);
            filled += pick(here, splat(1), splat(0));
            changes &= unless(here);
        }
        left = right;
        at_left = at_right;
    }
    roots->most = 0;
    for (int lane = 0; lane < LANES; lane++) {
        roots->counts[lane] = (int)lane_get(&filled, lane);
        roots->most = roots->counts[lane] > roots->most ? roots->counts[lane] : roots->most;
    }
    for (int slot = 0; slot < roots->most; slot++) {
        roots->at[slot] = (out->negative[slot] + out->positive[slot]) * 0.5;
        out->is_open[slot] = less(splat(slot), filled);
    }
    roots->at[roots->most] = splat(1);
}

/* Halley's step, or bisection where that would leave the bracket. */
LANE_INLINE void narrow(brackets *around, wide *root, int slot, const wide *terms, int degree,
                        double precision) {
    wide t = *root;
    wide value = terms[degree];
    wide slope = splat(0);
    wide bend = splat(0);
    for (int i = degree - 1; i >= 0; i--) {
        bend = madd(bend, t, slope);
        slope = madd(slope, t, value);
        value = madd(value, t, terms[i]);
    }
    mask is_negative = less(value, splat(0));
    wide one = around->negative[slot] = pick(is_negative, t, around->negative[slot]);
    wide other = around->positive[slot] = pick(is_negative, around->positive[slot], t);
    wide squared = slope * slope;
    wide next =
        t - value * slope / wclamp(nmadd(value, bend, squared), squared * 0.25, squared * 4);
    next = pick(less_equal((next - one) * (next - other), splat(0)), next, (one + other) * 0.5);
    *root = pick(around->is_open[slot], next, t);
    around->is_open[slot] &= less(splat(precision), wabs(next - t));
}

static void find_between(lane_points *roots, const wide *terms, int degree,
                         const lane_points *turns, mask lanes) {
    double precision = degree < ROOT_DEGREE - 1 ? 1e-5 : 1e-8; /* of the last step but one */
    brackets around;
    bracket(&around, roots, terms, degree, turns, lanes);
    bool is_open = true;
    for (int step = 0; step < MOST_STEPS && is_open; step++) {
        is_open = false;
        for (int slot = 0; slot < roots->most; slot++) {
            if (any(around.is_open[slot])) {
                narrow(&around, &roots->at[slot], slot, terms, degree, precision);
                is_open = true;
            }
        }
    }
}

void interval_solve(interval_polynomial *self, mask lanes) {
    lane_points *found = &self->roots;
    lane_points *turns = &self->extrema;
    found->most = 0;
    found->at[0] = splat(1);
    for (int degree = 1; degree <= ROOT_DEGREE; degree++) {
        int order = ROOT_DEGREE - degree;
        wide derivative[ROOT_DEGREE + 1];
        double binomial = 1;
        for (int i = 0; i <= degree; i++) {
            derivative[i] = self->terms[order + i] * binomial;
            binomial = binomial * (order + i + 1) / (i + 1);
        }
        if (order == 2) {
            memcpy(self->bend, derivative, sizeof self->bend);
        }
        lane_points *earlier = found; /* an even number of swaps leaves each where it belongs */
        found = turns;
        turns = earlier;
        find_between(found, derivative, degree, turns, lanes);
    }
}
