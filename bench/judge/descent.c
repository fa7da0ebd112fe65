/* Damped Gauss-Newton steps that are short, stay within the limits and only ever lower the merit.
 * A freedom's damping is a multiple of the errors that hang from it, like the curvature that
 * Gauss-Newton leaves out. So it fades as a solution nears, and a stuck limb slows no other. */
#include "bench/judge/descent.h"

#include <stdlib.h>

/* Slopes, per unit of residual: below the first a freedom is at rest, and above the second it
 * presses on its limit. */
#define LEVEL_SLOPE 1e-5
#define PRESSING_SLOPE 1e-4

#define FIRST_DAMPING 0.01
#define LEAST_DAMPING 1e-7
#define MOST_DAMPING 1e10 /* a step is then lost in rounding */
#define DAMPING_FLOOR 1e-13

enum { LIMIT_PASSES = 4 };

bool descent_init(descent *self, const model *of) {
    bool allocated = posture_init(&self->here, of) && posture_init(&self->trial, of) &&
                     equations_init(&self->equations, of);
    for (int i = 0; allocated && i < DESCENT_VECTORS; i++) {
        self->vectors[i] = calloc((size_t)of->freedom_count + 1, sizeof(double));
        allocated = self->vectors[i];
    }
    return allocated;
}

void descent_free(descent *self) {
    posture_free(&self->here);
    posture_free(&self->trial);
    equations_free(&self->equations);
    for (int i = 0; i < DESCENT_VECTORS; i++) {
        free(self->vectors[i]);
    }
}

/* The slope with which the merit drives a freedom into a limit that it touches, or 0. */
static double pressure(const posture *at, int index) {
    double slope = at->slopes[index];
    double room = slope > 0 ? -at->freedoms[index].below : at->freedoms[index].above;
    return room <= LIMIT_CONTACT ? fabs(slope) : 0;
}

bool descent_pushes_on_limit(const descent *self, int freedom_index) {
    return pressure(&self->here, freedom_index) > PRESSING_SLOPE * descent_residual(self);
}

static bool is_level(const descent *self) {
    double level = LEVEL_SLOPE * descent_residual(self);
    for (int i = 0; i < self->here.model->freedom_count; i++) {
        if (fabs(self->here.slopes[i]) - pressure(&self->here, i) > level) {
            return false;
        }
    }
    return true;
}

/* Shortens the free steps to the largest allowed, and gives how many times too long they were. */
static double shorten(const descent *self, double *steps) {
    const model *of = self->here.model;
    double excess = posture_step_size(&self->here, steps) / LARGEST_STEP;
    for (int i = 0; excess > 1 && i < of->freedom_count; i++) {
        steps[i] /= self->equations.held[of->freedoms[i].driver] ? 1 : excess;
    }
    return excess;
}

/* Stops at its limit every freedom that would pass one. False if there is none. */
static bool hold_at_limits(descent *self, double *steps) {
    bool any = false;
    for (int i = 0; i < self->here.model->freedom_count; i++) {
        const freedom_state *room = &self->here.freedoms[i];
        if (steps[i] < room->below || steps[i] > room->above) {
            steps[i] = clamped(steps[i], room->below, room->above);
            self->equations.held[i] = any = true;
        }
    }
    return any;
}

/* Gives how many times longer than allowed the full step was. */
static double plan_step(descent *self, double *steps, double damping) {
    for (int i = 0; i < self->here.model->freedom_count; i++) {
        self->equations.held[i] = pressure(&self->here, i) > 0;
        steps[i] = 0;
    }
    double excess;
    int passes = 0;
    do {
        equations_factor(&self->equations, &self->here, damping, DAMPING_FLOOR);
        equations_solve(&self->equations, steps, self->here.slopes, -1);
        excess = shorten(self, steps);
    } while (hold_at_limits(self, steps) && ++passes < LIMIT_PASSES);
    return excess;
}

/* What the damping is multiplied by after a step that gained this share of what the slopes
 * promised. The share is a half for a step that ends at the lowest point of its line. */
static double damping_change(double share, double excess) {
    if (share < 0.25) {
        return 2;
    }
    if (excess > 1) {
        return lesser(excess, 2);
    }
    return share > 0.45 ? greater(excess, 0.25) : 1;
}

/* Takes one step if that lowers the merit, and gives the next damping. */
static double try_step(descent *self, double damping) {
    double *steps = self->vectors[0];
    double excess = plan_step(self, steps, damping);
    /* Steps that stop at limits were not shortened, and a ball adds up three of them. */
    double factor = lesser(LARGEST_STEP / posture_step_size(&self->here, steps), 1);
    posture_step(&self->trial, &self->here, steps, factor, STOP_AT_LIMITS);
    posture_evaluate(&self->trial, self->targets);
    double gain = self->here.merit - self->trial.merit;
    if (!(gain > 0)) {
        return damping * 4;
    }
    double promised = 0;
    for (int i = 0; i < self->here.model->freedom_count; i++) {
        promised -= self->here.slopes[i] * steps[i] * factor;
    }
    posture left = self->here;
    self->here = self->trial;
    self->trial = left;
    if (!self->here.solved) {
        posture_linearise(&self->here);
    }
    return greater(damping * damping_change(gain / promised, excess), LEAST_DAMPING);
}

descent_end descent_run(descent *self, const ikb_target *targets) {
    self->targets = targets;
    posture_linearise(&self->here);
    double damping = FIRST_DAMPING;
    for (self->steps = 0; !self->here.solved; self->steps++) {
        if (is_level(self) || damping > MOST_DAMPING) {
            return DESCENT_STOPPED;
        }
        if (self->steps == DESCENT_BUDGET) {
            return DESCENT_OUT_OF_BUDGET;
        }
        damping = try_step(self, damping);
    }
    return DESCENT_SOLVED;
}
