/* Damped Gauss-Newton steps that are short, stay within the limits and only ever lower the merit.
 * A freedom's damping is a multiple of the errors that hang from it, like the curvature that
 * Gauss-Newton leaves out. So it fades as a solution nears, and a stuck limb slows no other. */
#include "bench/judge/descent.h"

/* Per unit of descent_scale(): above this slope, a freedom presses on its limit. */
#define PRESSING_SLOPE 1e-4

#define FIRST_DAMPING 0.01
#define LEAST_DAMPING 1e-7
#define MOST_DAMPING 1e10 /* a step is then lost in rounding */
#define DAMPING_FLOOR 1e-13

/* A residual, per reach from the origin, that rounding alone may leave. */
#define ROUNDING_RESIDUAL 1e-13

enum { LIMIT_PASSES = 4, BALANCING_ROUNDS = 60 };

bool descent_init(descent *self, const model *of, arena *memory) {
    self->weights = TRY_NEW(memory, goal_weights, of->goal_count);
    posture_init(&self->here, of, self->weights, memory);
    posture_init(&self->trial, of, self->weights, memory);
    equations_init(&self->equations, of, memory);
    for (int i = 0; i < DESCENT_VECTORS; i++) {
        self->vectors[i] = TRY_NEW(memory, double, of->freedom_count);
    }
    if (self->weights) {
        weights_from_goals(self->weights, of);
    }
    return !memory->failed;
}

/* The slope with which the merit drives a freedom into a limit that it touches, or 0. */
static double pressure(const posture *at, int index) {
    double slope = at->slopes[index];
    double room = slope > 0 ? -at->freedoms[index].below : at->freedoms[index].above;
    return room <= LIMIT_CONTACT ? fabs(slope) : 0;
}

bool descent_pushes_on_limit(const descent *self, int freedom_index) {
    return pressure(&self->here, freedom_index) > PRESSING_SLOPE * descent_scale(self);
}

static bool is_level(const descent *self) {
    double level = self->rules.level_slope * descent_scale(self);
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
    double excess = posture_step_size(&self->here, steps) / self->rules.longest_step;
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

void descent_accept_trial(descent *self) {
    posture left = self->here;
    self->here = self->trial;
    self->trial = left;
}

static bool has_arrived(const descent *self) {
    return self->rules.goes_to_rounding ? descent_is_exact(self) : self->here.solved;
}

/* Takes one step if that lowers the merit, and gives the next damping. */
static double try_step(descent *self, double damping) {
    double *steps = self->vectors[0];
    double excess = plan_step(self, steps, damping);
    /* Steps that stop at limits were not shortened, and a ball adds up three of them. */
    double factor = lesser(self->rules.longest_step / posture_step_size(&self->here, steps), 1);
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
    descent_accept_trial(self);
    if (!has_arrived(self)) {
        posture_linearise(&self->here);
    }
    return greater(damping * damping_change(gain / promised, excess), LEAST_DAMPING);
}

descent_end descent_minimise(descent *self) {
    posture_evaluate(&self->here, self->targets);
    posture_linearise(&self->here);
    for (double damping = FIRST_DAMPING; !has_arrived(self); self->steps++) {
        if (self->steps == self->rules.budget || !isfinite(self->here.merit)) {
            return DESCENT_UNDECIDED;
        }
        if (is_level(self) || damping > MOST_DAMPING) {
            return DESCENT_STOPPED;
        }
        damping = try_step(self, damping);
    }
    return DESCENT_SOLVED;
}

static bool only_rounding_is_left(const descent *self) {
    const model *of = self->here.model;
    double farthest = of->reach;
    for (int b = 0; b < of->body_count; b++) {
        farthest = greater(largest_part(self->here.links[b].position), farthest);
    }
    return descent_residual(self) < ROUNDING_RESIDUAL * farthest / of->reach;
}

descent_end descent_run(descent *self, const ikb_target *targets, descent_rules rules) {
    const model *of = self->here.model;
    self->targets = targets;
    self->rules = rules;
    self->steps = 0;
    for (int b = 0; b < of->body_count; b++) {
        joint_unwind(&self->here.joints[b], &of->bodies[b]);
    }
    for (int round = 0; round < BALANCING_ROUNDS; round++) {
        descent_end end = descent_minimise(self);
        if (end != DESCENT_STOPPED) {
            return end;
        }
        if (only_rounding_is_left(self)) {
            break;
        }
        if (self->here.merit >= weights_most_solved_merit(self->weights, of)) {
            return DESCENT_STOPPED;
        }
        weights_rebalance(self->weights, &self->here);
    }
    return DESCENT_UNDECIDED;
}
