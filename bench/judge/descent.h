/* The judge's descent, and its test of the place where that stops. */
#ifndef IKBENCH_JUDGE_DESCENT_H
#define IKBENCH_JUDGE_DESCENT_H

#include "bench/judge/normal_equations.h"

/* In radians, or reaches. */
#define LARGEST_STEP 0.05
/* A freedom this close to a limit is at it. */
#define LIMIT_CONTACT 1e-12

enum { DESCENT_BUDGET = 5000, DESCENT_VECTORS = 4 };

typedef struct descent {
    posture here, trial;
    const ikb_target *targets;
    normal_equations equations;
    double *vectors[DESCENT_VECTORS]; /* scratch, a value per freedom each */
    int steps;                        /* tried so far */
} descent;

typedef enum descent_end { DESCENT_SOLVED, DESCENT_STOPPED, DESCENT_OUT_OF_BUDGET } descent_end;

/* False when out of memory. Free the descent either way. */
bool descent_init(descent *self, const model *of);
void descent_free(descent *self);

/* Descends from `here`, which is evaluated, and leaves the last pose there. */
descent_end descent_run(descent *self, const ikb_target *targets);

/* The rest apply where a descent has stopped. */
bool descent_pushes_on_limit(const descent *self, int freedom_index);
/* Whether a probe along some direction of negative curvature lowers the merit. */
bool descent_is_at_saddle(descent *self);

/* The weighted length of all the errors. Slopes and curvatures are measured against it. */
static inline double descent_residual(const descent *self) {
    return sqrt(2 * self->here.merit);
}

#endif
