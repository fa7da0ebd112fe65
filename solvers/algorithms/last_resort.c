/* Looks for any pose within the tolerances, where `lm` looks for the least error. The two differ
 * when no pose is exact: the least error may break a strict tolerance and leave a loose one unused.
 *
 * Each position or rotation error e, with tolerance t, costs only its excess (|e| - t)^2, and so
 * the merit is zero just where the problem is solved. With u = e / |e|, half that cost has the
 * gradient
 * (|e| - t) u, and a curvature of 1 along u and 1 - t / |e| across it. The step is Levenberg and
 * Marquardt's on that model, in which an error slides freely round the edge of its tolerance.
 *
 * Weights, stiffness and poles choose among solutions, and are left out: here one is hard to find.
 */
#include "solvers/algorithms/last_resort.h"

#include "solvers/core/error.h"
#include "solvers/linear/damped.h"
#include "solvers/search/search.h"

#define DAMPING REAL(0.02) /* per squared error */
#define INSIDE REAL(0.998) /* the share of each tolerance that is aimed for */

typedef struct last_resort {
    search search;
    damped system;
    real share; /* of each tolerance, that is aimed for */
} last_resort;

/* One part of a goal's error, as the step sees it. */
typedef struct part {
    wvec *error;
    const wvec *own_shape; /* of a partial goal, or NULL */
    wide size, tolerance, weight;
} part;

LANE_INLINE wvec counted(const wvec *error, const wvec *own_shape) {
    return own_shape ? shape_apply(own_shape, *error) : *error;
}

static part part_of(const wave *w, int g, int first_row, wide tolerance) {
    goal_error *whole = &w->errors[g];
    wvec *error = first_row == 0 ? &whole->position : &whole->rotation;
    const wvec *own_shape = w->model.goals[g].is_partial ? w->shapes + 6 * g + first_row : NULL;
    return (part){error, own_shape, wvec_length(counted(error, own_shape)), tolerance,
                  first_row == 0 ? whole->position_weight : whole->rotation_weight};
}

/* An aim is an angle, which moves the point that it looks at by `distance` times as much. */
static part position_part(const last_resort *self, int g) {
    const wave *w = &self->search.wave;
    const goal *wanted = &w->model.goals[g];
    real angle = self->share * wanted->rotation_tolerance;
    wide tolerance = wanted->match == IKB_MATCH_AIM
                         ? angle * (1 - angle * angle / 24) *
                               wsqrt(wanted->rotation_weight / w->errors[g].position_weight)
                         : splat(self->share * wanted->position_tolerance);
    return part_of(w, g, 0, tolerance);
}

static part rotation_part(const last_resort *self, int g) {
    const wave *w = &self->search.wave;
    return part_of(w, g, 3, splat(self->share * w->model.goals[g].rotation_tolerance));
}

LANE_INLINE wide excess_of(part of) {
    return wmax(splat(0), of.size - of.tolerance);
}

LANE_INLINE wide cost_of(part of) {
    return of.weight * excess_of(of) * excess_of(of);
}

static void measure(search *base) {
    const last_resort *self = (last_resort *)base;
    wave *w = &base->wave;
    wave_place(w, w->pose);
    wave_compare(w);
    w->merit = splat(0);
    for (int g = 0; g < w->model.goal_count; g++) {
        const goal *wanted = &w->model.goals[g];
        w->errors[g].merit = (wanted->has_position ? cost_of(position_part(self, g)) : splat(0)) +
                             (wanted->has_rotation ? cost_of(rotation_part(self, g)) : splat(0));
        w->merit += w->errors[g].merit;
    }
}

/* Cuts an error down to its excess, and sets its shape: the square root of its curvature. Within
 * its tolerance it has none, and the next step would throw it out again. So it is held the more
 * firmly, the larger the remaining errors are against that tolerance. */
static void shape_part(wvec *shape, part of, wide merit) {
    wide hold = merit / madd(of.weight * of.tolerance, of.tolerance, merit + REAL_TINY);
    wide excess = excess_of(of);
    wide across = wsqrt(wmax(excess / (of.size + REAL_TINY), hold));
    wide along = pick(less(splat(0), excess), splat(1), across);
    wvec u = wvec_unit(counted(of.error, of.own_shape));
    wvec more = wvec_scale(u, along - across);
    shape[0] = wvec_madd(more, u.x, (wvec){across, splat(0), splat(0)});
    shape[1] = wvec_madd(more, u.y, (wvec){splat(0), across, splat(0)});
    shape[2] = wvec_madd(more, u.z, (wvec){splat(0), splat(0), across});
    *of.error = of.own_shape ? wvec_scale(*of.error, excess / (of.size + REAL_TINY))
                             : wvec_scale(u, excess);
}

/* Moving along its line of sight costs an aim nothing, so that direction leaves its shape. */
static void shape_aim(last_resort *self, wvec *shape, int g) {
    const wave *w = &self->search.wave;
    const goal *eye = &w->model.goals[g];
    wvec forward = wquat_rotate(w->frames[eye->node].rotation, wvec_splat(eye->forward));
    part aim = position_part(self, g);
    *aim.error = wvec_across(*aim.error, forward);
    shape_part(shape, aim, w->merit);
    for (int k = 0; k < 3; k++) {
        shape[k] = wvec_across(shape[k], forward);
    }
}

static void step(search *base) {
    last_resort *self = (last_resort *)base;
    wave *w = &base->wave;
    wide damping = madd(w->merit, DAMPING / (w->trust * w->trust),
                        splat((real)damped_least_damping(&self->system)));
    for (int g = 0; g < w->model.goal_count; g++) {
        const goal *wanted = &w->model.goals[g];
        wvec *shapes = self->system.shapes + 6 * g;
        if (wanted->match == IKB_MATCH_AIM) {
            shape_aim(self, shapes, g);
        } else if (wanted->has_position) {
            shape_part(shapes, position_part(self, g), w->merit);
        }
        if (wanted->has_rotation) {
            shape_part(shapes + 3, rotation_part(self, g), w->merit);
        }
        self->system.damping[g] = damping;
    }
    damped_step(&self->system, search_progress(base));
    jacobian_advance(&self->system.jacobian, 0);
}

static const ikb_option options[] = {LIMITS_OPTION(LIMITS_BOX), PATIENCE_OPTION(5), {0}};

static void drop_preferences(model *m) {
    for (goal *g = m->goals; g < m->goals + m->goal_count; g++) {
        g->position_weight = 1 / (m->reach * m->reach);
        g->rotation_weight = g->match == IKB_MATCH_AIM ? REAL(0.1) : 1;
    }
    for (node *n = m->nodes; n < m->nodes + m->node_count; n++) {
        n->mobility = 1;
    }
    m->has_poles = m->has_preferred = false;
}

static ikb_status prepare(search *base, const ikb_options *given, ikb_error *error) {
    last_resort *self = (last_resort *)base;
    wave *w = &base->wave;
    drop_preferences(&w->model);
    w->exact_angles = true;
    w->rotation_scale = (real)ikb_option_value(given, "rotation");
    self->share = w->model.energy_tolerance == 0 ? INSIDE : 0;
    base->own = (representation){.measure = measure, .measures_goals = true};
    self->system.shapes = ARENA_NEW(&w->memory, wvec, 6 * w->model.goal_count);
    return damped_init(&self->system, w, given, error);
}

static const algorithm steps = {sizeof(last_resort), prepare, step};

const ikb_method METHOD(last_resort) = {ITERATIVE(&steps), .name = "last-resort",
                                        .takes = IKB_TAKES_V1 | EVERY_GOAL_FEATURE,
                                        .options = options};
