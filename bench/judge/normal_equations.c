/* This is Featherstone's articulated-body recursion, with the goals' stiffness in place of inertia.
 * From the tips inwards, each freedom with motion s is eliminated from the stiffness K of all that
 * hangs from it: u = K s, d = s'u + damping, K -= u u' / d. An outward pass then gives the steps.
 *
 * Mimic joints tie distant freedoms together. The recursion holds those, and their leaders' steps
 * come from a small dense system: the reactions on them must vanish. */
#include "bench/judge/normal_equations.h"

#include <stdlib.h>

typedef struct pivot {
    screw coupling;           /* u */
    double diagonal, inverse; /* d, and 1 / d; 0 for the latter where the step is prescribed */
    double force;             /* what remains for this freedom when its parent is still */
} pivot;

bool equations_init(normal_equations *self, const model *of) {
    size_t freedoms = (size_t)of->freedom_count + 1;
    size_t leaders = 1;
    for (int i = 0; i < of->freedom_count; i++) {
        leaders += of->freedoms[i].coupled && of->freedoms[i].driver == i;
    }
    *self =
        (normal_equations){.held = calloc(freedoms, sizeof *self->held),
                           .pivots = calloc(freedoms, sizeof *self->pivots),
                           .springs = calloc((size_t)of->branch_count, sizeof *self->springs),
                           .screws = calloc((size_t)of->branch_count, sizeof *self->screws),
                           .leaders = calloc(leaders, sizeof *self->leaders),
                           .leader_matrix = calloc(leaders * leaders, sizeof *self->leader_matrix),
                           .reactions = calloc(freedoms, sizeof *self->reactions)};
    return self->held && self->pivots && self->springs && self->screws && self->leaders &&
           self->leader_matrix && self->reactions;
}

void equations_free(normal_equations *self) {
    free(self->held);
    free(self->pivots);
    free(self->springs);
    free(self->screws);
    free(self->leaders);
    free(self->leader_matrix);
    free(self->reactions);
}

static void eliminate(pivot *out, stiffness *spring, const screw *motion, double damping,
                      bool prescribed) {
    screw coupling = {{0}};
    for (int row = 0; row < 6; row++) {
        screw_add(&coupling, &spring->rows[row], motion->at[row]);
    }
    out->coupling = coupling;
    out->diagonal = greater(screw_dot(motion, &coupling), 0) + damping;
    out->inverse = prescribed ? 0 : 1 / out->diagonal;
    for (int row = 0; row < 6 && !prescribed; row++) {
        screw_add(&spring->rows[row], &coupling, -coupling.at[row] * out->inverse);
    }
}

void equations_factor(normal_equations *self, const posture *at, double per_load, double least) {
    const model *of = at->model;
    self->at = at;
    self->leader_count = 0;
    memcpy(self->springs, at->springs, (size_t)of->branch_count * sizeof *self->springs);
    for (int i = of->freedom_count - 1; i >= 0; i--) {
        const freedom *each = &of->freedoms[i];
        stiffness *spring = &self->springs[each->branch];
        eliminate(&self->pivots[i], spring, &at->freedoms[i].motion,
                  per_load * at->loads[each->branch] + least, self->held[i] || each->coupled);
        for (int row = 0; row < 6 && each->parent_branch != each->branch; row++) {
            screw_add(&self->springs[each->parent_branch].rows[row], &spring->rows[row], 1);
        }
        if (each->coupled && each->driver == i && !self->held[i]) {
            self->leaders[self->leader_count++] = i;
        }
    }
}

static void sweep_inwards(normal_equations *self, double *steps, const double *slopes,
                          double scale) {
    const model *of = self->at->model;
    memset(self->screws, 0, (size_t)of->branch_count * sizeof *self->screws);
    for (int i = of->freedom_count - 1; i >= 0; i--) {
        const freedom *each = &of->freedoms[i];
        pivot *eliminated = &self->pivots[i];
        screw *wrench = &self->screws[each->branch];
        eliminated->force = scale * slopes[i] - screw_dot(&self->at->freedoms[i].motion, wrench);
        steps[i] = eliminated->inverse == 0 ? each->ratio * steps[each->driver]
                                            : eliminated->force * eliminated->inverse;
        screw_add(wrench, &eliminated->coupling, steps[i]);
        if (each->parent_branch != each->branch) {
            screw_add(&self->screws[each->parent_branch], wrench, 1);
        }
    }
}

static void sweep(normal_equations *self, double *steps, const double *slopes, double scale) {
    const model *of = self->at->model;
    sweep_inwards(self, steps, slopes, scale);
    self->screws[0] = (screw){{0}};
    for (int k = 0; k < self->leader_count; k++) {
        self->reactions[self->leaders[k]] = 0;
    }
    for (int i = 0; i < of->freedom_count; i++) {
        const freedom *each = &of->freedoms[i];
        const pivot *eliminated = &self->pivots[i];
        screw motion = self->screws[each->parent_branch];
        double drag = screw_dot(&eliminated->coupling, &motion);
        steps[i] -= drag * eliminated->inverse;
        if (each->coupled) {
            self->reactions[each->driver] +=
                each->ratio * (eliminated->diagonal * steps[i] + drag - eliminated->force);
        }
        screw_add(&motion, &self->at->freedoms[i].motion, steps[i]);
        self->screws[each->branch] = motion;
    }
}

/* Gauss-Jordan elimination, which needs no pivoting as the matrix is positive definite. */
static void diagonalise(double *rows, int count) {
    int width = count + 1;
    for (int k = 0; k < count; k++) {
        for (int row = 0; row < count; row++) {
            double factor = rows[row * width + k] / rows[k * width + k];
            for (int column = k; column < width && row != k; column++) {
                rows[row * width + column] -= factor * rows[k * width + column];
            }
        }
    }
}

/* The reactions are affine in the leaders' steps: sample them at zero and at each unit step. */
static void solve_leaders(normal_equations *self, double *steps, const double *slopes,
                          double scale) {
    int count = self->leader_count;
    int width = count + 1;
    double *rows = self->leader_matrix;
    for (int column = count; column >= 0; column--) {
        for (int k = 0; k < count; k++) {
            steps[self->leaders[k]] = k == column;
        }
        sweep(self, steps, slopes, scale);
        for (int k = 0; k < count; k++) {
            double at_zero = column == count ? 0 : rows[k * width + count];
            rows[k * width + column] = self->reactions[self->leaders[k]] - at_zero;
        }
    }
    diagonalise(rows, count);
    for (int k = 0; k < count; k++) {
        steps[self->leaders[k]] = -rows[k * width + count] / rows[k * width + k];
    }
}

void equations_solve(normal_equations *self, double *steps, const double *slopes, double scale) {
    if (self->leader_count > 0) {
        solve_leaders(self, steps, slopes, scale);
    }
    sweep(self, steps, slopes, scale);
}
