/* This is Featherstone's articulated-body recursion, with the goals' stiffness in place of inertia.
 * From the tips inwards, each freedom with motion s is eliminated from the stiffness K of all that
 * hangs from it: u = K s, d = s'u + damping, K -= u u' / d. An outward pass then gives the steps.
 *
 * Mimic joints tie distant freedoms together. The recursion holds those, and their leaders' steps
 * come from conjugate gradients: the reactions on them must vanish. */
#include "bench/judge/normal_equations.h"

/* A solve that this cuts short still gives a step downhill. */
enum { LEADER_SWEEPS = 64 };

typedef struct pivot {
    screw coupling;           /* u */
    double diagonal, inverse; /* d, and 1 / d; 0 for the latter where the step is prescribed */
    double force;             /* what remains for this freedom when its parent is still */
} pivot;

void equations_init(normal_equations *self, const model *of, arena *memory) {
    *self = (normal_equations){0};
    self->held = TRY_NEW(memory, bool, of->freedom_count);
    self->dense = of->has_relative_goals ? dense_equations_create(of, memory) : NULL;
    self->pivots = TRY_NEW(memory, pivot, of->freedom_count);
    self->springs = TRY_NEW(memory, stiffness, of->branch_count);
    self->screws = TRY_NEW(memory, screw, of->branch_count);
    self->leaders = TRY_NEW(memory, int, of->freedom_count);
    self->reactions = TRY_NEW(memory, double, of->freedom_count);
    self->dampings = TRY_NEW(memory, double, of->freedom_count);
    self->unbalanced = TRY_NEW(memory, double, of->freedom_count);
    self->direction = TRY_NEW(memory, double, of->freedom_count);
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
    if (self->dense) {
        dense_equations_factor(self->dense, at, self->held, per_load, least);
        return;
    }
    self->at = at;
    self->leader_count = 0;
    memcpy(self->springs, at->springs, (size_t)of->branch_count * sizeof *self->springs);
    memset(self->dampings, 0, (size_t)of->freedom_count * sizeof *self->dampings);
    for (int i = of->freedom_count - 1; i >= 0; i--) {
        const freedom *each = &of->freedoms[i];
        stiffness *spring = &self->springs[each->branch];
        double damping = per_load * at->loads[each->branch] + least;
        self->dampings[each->driver] += each->ratio * each->ratio * damping;
        eliminate(&self->pivots[i], spring, &at->freedoms[i].motion, damping,
                  self->held[i] || each->coupled);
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

/* The squared length of the reactions still to be cancelled, each over its leader's damping. */
static double imbalance(const normal_equations *self) {
    double sum = 0;
    for (int k = 0; k < self->leader_count; k++) {
        int i = self->leaders[k];
        sum += self->unbalanced[i] * self->unbalanced[i] / self->dampings[i];
    }
    return sum;
}

/* Goes along `direction` to the lowest point. False if rounding has hidden the curvature. */
static bool advance_leaders(normal_equations *self, double *steps, const double *slopes,
                            double size) {
    sweep(self, self->direction, slopes, 0);
    double curvature = 0;
    for (int k = 0; k < self->leader_count; k++) {
        curvature += self->direction[self->leaders[k]] * self->reactions[self->leaders[k]];
    }
    for (int k = 0; k < self->leader_count && curvature > 0; k++) {
        int i = self->leaders[k];
        steps[i] += size / curvature * self->direction[i];
        self->unbalanced[i] -= size / curvature * self->reactions[i];
    }
    return curvature > 0;
}

/* The reactions are affine in the leaders' steps, by a matrix that is their damping plus a part of
 * no greater rank than the goals have rows. With the damping as preconditioner, that rank bounds
 * the sweeps, however many leaders there are. Twice as many are allowed, for rounding. */
static void solve_leaders(normal_equations *self, double *steps, const double *slopes,
                          double scale) {
    const model *of = self->at->model;
    size_t rank = least_of((size_t)self->leader_count, 6 * (size_t)of->goal_count + 1);
    memset(self->direction, 0, (size_t)of->freedom_count * sizeof *self->direction);
    for (int k = 0; k < self->leader_count; k++) {
        steps[self->leaders[k]] = 0;
    }
    sweep(self, steps, slopes, scale);
    for (int k = 0; k < self->leader_count; k++) {
        self->unbalanced[self->leaders[k]] = -self->reactions[self->leaders[k]];
    }
    double size = imbalance(self);
    double last_size = size;
    double negligible = 1e-26 * size;
    for (size_t count = 0; count < least_of(2 * rank, LEADER_SWEEPS) && size > negligible;
         count++) {
        for (int k = 0; k < self->leader_count; k++) {
            int i = self->leaders[k];
            self->direction[i] =
                self->unbalanced[i] / self->dampings[i] + size / last_size * self->direction[i];
        }
        if (!advance_leaders(self, steps, slopes, size)) {
            break;
        }
        last_size = size;
        size = imbalance(self);
    }
}

void equations_solve(normal_equations *self, double *steps, const double *slopes, double scale) {
    if (self->dense) {
        dense_equations_solve(self->dense, steps, slopes, scale);
        return;
    }
    if (self->leader_count > 0) {
        solve_leaders(self, steps, slopes, scale);
    }
    sweep(self, steps, slopes, scale);
}
