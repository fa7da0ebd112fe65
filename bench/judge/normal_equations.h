/* Solves (J'WJ + damping) steps = forces in time linear in the size of the rig, however many
 * goals it has, with some of the steps prescribed. Mimic joints multiply that time by a bounded
 * number of sweeps. */
#ifndef IKBENCH_JUDGE_NORMAL_EQUATIONS_H
#define IKBENCH_JUDGE_NORMAL_EQUATIONS_H

#include "bench/judge/dense_equations.h"

typedef struct normal_equations {
    const posture *at;
    bool *held; /* per freedom, set by the caller: its step is given rather than solved for */
    dense_equations *dense; /* takes over if any goal is relative; else NULL */
    struct pivot *pivots;
    stiffness *springs; /* per branch */
    screw *screws;      /* per branch */
    int *leaders;       /* the freedoms that mimic joints follow, less those held */
    int leader_count;
    /* Per freedom, for the leaders' conjugate gradients. */
    double *reactions, *dampings, *unbalanced, *direction;
} normal_equations;

/* The arena notes any want of memory. */
void equations_init(normal_equations *self, const model *of, arena *memory);

/* For a linearised posture and the freedoms now held. A freedom's damping is `least`, plus
 * `per_load` times its branch's load. */
void equations_factor(normal_equations *self, const posture *at, double per_load, double least);
/* The forces are `scale` times `slopes`. Reads the held freedoms' steps, and writes the others. */
void equations_solve(normal_equations *self, double *steps, const double *slopes, double scale);

#endif
