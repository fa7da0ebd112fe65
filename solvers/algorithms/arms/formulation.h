/* An arm and its target close a loop, which can be read from any hinge and in either direction. All
 * readings suit a general arm. Parallel or meeting axes make the equations of some degenerate, or
 * let several solutions share a root, and being near such a geometry costs digits. */
#ifndef IKBENCH_ARMS_FORMULATION_H
#define IKBENCH_ARMS_FORMULATION_H

#include "solvers/algorithms/arms/circle_roots.h"
#include "solvers/algorithms/arms/hinge_newton.h"
#include "solvers/algorithms/arms/raghavan_roth.h"

typedef struct formulation {
    int first; /* the hinge that the loop begins with */
    bool backwards, raises_fifth;
    /* Each link is bent by about this much first, in radians and reaches, which makes any geometry
     * general. The roots are then only starts for Newton's method on the true arm. */
    double bend;
} formulation;

typedef struct formulation_work {
    circle_table table;
    hinge_problem problem;
    loop_equations equations;
    circle_roots roots;
    gathered_solutions found[LANES];
    uint64_t reached[LANES]; /* a bit for each of those that the last formulation found exactly */
} formulation_work;

/* Adds the solutions that it finds in `lanes` to `found`. Gives the lanes in which those are all
 * that there are: the roots were clear of rounding, and each led to a solution of its own. */
mask formulation_solve(formulation_work *work, formulation way, const six_hinges *arm, mask lanes)
    PER_VARIANT(formulation_solve);
/* Adds the solution that Newton's method finds from `pose`, if any. */
void formulation_polish(formulation_work *work, hinge_pose *pose, const six_hinges *arm, mask lanes)
    PER_VARIANT(formulation_polish);

#endif
