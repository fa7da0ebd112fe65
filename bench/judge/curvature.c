/* Looks for negative curvature of the merit among the freedoms that no limit holds back.
 *
 * The full Hessian H is never formed: H v is a central difference of the slopes. Conjugate
 * gradients on H x = noise meet a direction with v'H v < 0 as soon as their Krylov space holds one
 * (Steihaug 1983), and the Gauss-Newton factors as a preconditioner make that a few steps. */
#include "bench/judge/descent.h"

#define DIFFERENCE_STEP 1e-5
/* Curvature, per unit of descent_scale(), that is too slight to count. */
#define FLAT_CURVATURE 1e-4

/* A nudge has escaped if it leaves less than this share of the merit. */
#define ESCAPED_SHARE 0.99

enum { CONJUGATE_STEPS = 40, FACE_ATTEMPTS = 4 };

static double inner(const double *a, const double *b, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
        sum += a[i] * b[i];
    }
    return sum;
}

static double noise(int index) {
    return sin((index + 1.0) * (index + 1.0));
}

static void move_trial(descent *self, const double *direction, double factor, limit_rule rule) {
    posture_step(&self->trial, &self->here, direction, factor, rule);
    posture_evaluate(&self->trial, self->targets);
}

/* (H + flat I) direction. A limit would spoil the difference, so this passes through them. */
static void bend(descent *self, double *out, const double *direction) {
    const model *of = self->here.model;
    double factor = DIFFERENCE_STEP / posture_step_size(&self->here, direction);
    double flat = FLAT_CURVATURE * descent_scale(self);
    for (int i = 0; i < of->freedom_count; i++) {
        out[i] = of->freedoms[i].driver == i ? flat * direction[i] : 0;
    }
    for (int side = -1; side <= 1; side += 2) {
        move_trial(self, direction, side * factor, PASS_LIMITS);
        posture_linearise(&self->trial);
        for (int i = 0; i < of->freedom_count; i++) {
            out[i] += self->equations.held[i] ? 0 : side * self->trial.slopes[i] / (2 * factor);
        }
    }
}

static bool find_negative_curvature(descent *self, double *direction) {
    const model *of = self->here.model;
    int count = of->freedom_count;
    double *residual = self->vectors[1];
    double *smoothed = self->vectors[2];
    double *bent = self->vectors[3];
    for (int i = 0; i < count; i++) {
        bool free = !self->equations.held[i] && of->freedoms[i].driver == i;
        residual[i] = free ? noise(i) : 0;
        direction[i] = smoothed[i] = 0;
    }
    equations_factor(&self->equations, &self->here, 0, descent_scale(self));
    double first_size = 0;
    double last_size = 1;
    for (int step = 0; step < CONJUGATE_STEPS; step++) {
        equations_solve(&self->equations, smoothed, residual, 1);
        double size = inner(residual, smoothed, count);
        first_size = step == 0 ? size : first_size;
        if (!(size > 1e-10 * first_size)) {
            break;
        }
        for (int i = 0; i < count; i++) {
            direction[i] = smoothed[i] + size / last_size * direction[i];
        }
        bend(self, bent, direction);
        double curvature = inner(direction, bent, count);
        if (curvature <= 0) {
            return true;
        }
        for (int i = 0; i < count; i++) {
            residual[i] -= size / curvature * bent[i];
        }
        last_size = size;
    }
    return false;
}

/* The merit must fall by more than the remaining slope explains, and by more than rounding. */
static bool probe_descends(descent *self, const double *direction) {
    const posture *here = &self->here;
    double slope = inner(here->slopes, direction, here->model->freedom_count);
    double rounding = greater(1e-13 * descent_scale(self), 1e-15 * descent_residual(self));
    double factor = LARGEST_STEP / posture_step_size(here, direction);
    for (int length = 0; length < 6; length++) {
        for (int side = -1; side <= 1; side += 2) {
            move_trial(self, direction, side * factor, STOP_AT_LIMITS);
            if (self->trial.merit < here->merit - 2 * fabs(slope * factor) - rounding) {
                return true;
            }
        }
        factor /= 4;
    }
    return false;
}

/* How much of a step goes into a limit that the freedom touches. */
static double blocked(const freedom_state *room, double step) {
    return (step < 0 ? -room->below : room->above) <= LIMIT_CONTACT ? fabs(step) : 0;
}

/* Freedoms that touch a limit without pressing on it can move one way only. Holds those that block
 * the less hindered sense of `direction`. False if there is none. */
static bool hold_blocked(descent *self, const double *direction) {
    const posture *here = &self->here;
    double forwards = 0;
    double backwards = 0;
    for (int i = 0; i < here->model->freedom_count; i++) {
        forwards += blocked(&here->freedoms[i], direction[i]);
        backwards += blocked(&here->freedoms[i], -direction[i]);
    }
    double sense = forwards < backwards ? 1 : -1;
    for (int i = 0; i < here->model->freedom_count; i++) {
        self->equations.held[i] |= blocked(&here->freedoms[i], sense * direction[i]) > 0;
    }
    return lesser(forwards, backwards) > 0;
}

bool descent_is_at_saddle(descent *self) {
    for (int i = 0; i < self->here.model->freedom_count; i++) {
        const freedom_state *room = &self->here.freedoms[i];
        self->equations.held[i] = descent_pushes_on_limit(self, i) || room->below == room->above;
    }
    double *direction = self->vectors[0];
    for (int attempt = 0; attempt < FACE_ATTEMPTS; attempt++) {
        if (!find_negative_curvature(self, direction)) {
            break;
        }
        if (probe_descends(self, direction)) {
            return true;
        }
        if (!hold_blocked(self, direction)) {
            break;
        }
    }
    return false;
}

bool descent_escapes_if_nudged(descent *self) {
    const model *of = self->here.model;
    double *direction = self->vectors[0];
    for (int i = 0; i < of->freedom_count; i++) {
        direction[i] = of->freedoms[i].ratio * noise(of->freedoms[i].driver);
    }
    double merit = self->here.merit;
    double size = posture_step_size(&self->here, direction);
    move_trial(self, direction, size > 0 ? LARGEST_STEP / size : 0, STOP_AT_LIMITS);
    descent_accept_trial(self);
    return descent_minimise(self) == DESCENT_SOLVED || self->here.merit < ESCAPED_SHARE * merit;
}
