/* The judge's descent, and its test of the place where that stops. */
#ifndef IKBENCH_JUDGE_DESCENT_H
#define IKBENCH_JUDGE_DESCENT_H

#include "bench/judge/normal_equations.h"
#include "bench/judge/weights.h"

/* In radians, or reaches. */
#define LARGEST_STEP 0.05
/* A freedom this close to a limit is at it. */
#define LIMIT_CONTACT 1e-12

enum { DESCENT_VECTORS = 4 };

typedef struct descent_rules {
    double longest_step;
    double level_slope;    /* per unit of descent_scale(): below this, a freedom is at rest */
    int budget;            /* of steps */
    bool goes_to_rounding; /* on through the tolerances, to the exact solution */
} descent_rules;

/* Those by which an answer is judged. */
#define CAREFUL_DESCENT ((descent_rules){LARGEST_STEP, 1e-5, 5000})

typedef struct descent {
    posture here, trial;
    goal_weights *weights; /* of both */
    const ikb_target *targets;
    descent_rules rules;
    normal_equations equations;
    double *vectors[DESCENT_VECTORS]; /* scratch, a value per freedom each */
    int steps;                        /* tried so far */
} descent;

typedef enum descent_end {
    DESCENT_SOLVED,
    DESCENT_STOPPED,  /* where no pose within tolerance is downhill */
    DESCENT_UNDECIDED /* out of steps, or with errors that are only rounding */
} descent_end;

/* False when out of memory. */
bool descent_init(descent *self, const model *of, arena *memory);

/* Descends from the joints of `here`, and leaves the last pose there. It begins with `weights` as
 * they are, and changes them where the tolerances call for another balance. */
descent_end descent_run(descent *self, const ikb_target *targets, descent_rules rules);

/* Goes on under the same rules and weights, until the merit falls no further. */
descent_end descent_minimise(descent *self);
/* Makes `trial` the new `here`. */
void descent_accept_trial(descent *self);

/* The rest apply where a descent has stopped. */
bool descent_pushes_on_limit(const descent *self, int freedom_index);
/* Whether a probe along some direction of negative curvature lowers the merit. */
bool descent_is_at_saddle(descent *self);
/* Whether a descent from one short step away ends well below here. It leaves `here` there. This
 * finds the saddles whose curvature is zero, or lost in rounding. */
bool descent_escapes_if_nudged(descent *self);

/* The weighted length of all the errors. */
static inline double descent_residual(const descent *self) {
    return sqrt(2 * self->here.merit);
}

static inline bool descent_is_exact(const descent *self) {
    return descent_residual(self) < 1e-13;
}

/* What slopes and curvatures are measured against. They are the residual times a joint's lever, and
 * a lever as short as a small residual is long enough to remove it. */
static inline double descent_scale(const descent *self) {
    double residual = descent_residual(self);
    return residual * lesser(100 * residual, 1);
}

#endif
