/* A task that is six free hinges and a pose, whatever their geometry. Other joints of the chain are
 * held at each problem's start. In frames whose z axes are the hinges', and with lengths in
 * reaches,
 *
 *     target = product of (turn about z by the hinge's value, then its link) */
#ifndef IKBENCH_ARMS_SIX_HINGES_H
#define IKBENCH_ARMS_SIX_HINGES_H

#include "solvers/core/arena.h"
#include "solvers/core/geometry.h"

enum {
    HINGES = 6,
    MOST_GATHERED = 48 /* there are at most 16, unless a singular target leaves an angle open */
};

typedef struct six_hinges {
    const ikb_task *task;
    int joints[HINGES], places[HINGES]; /* in the rig, and in a pose */
    size_t pose_size;
    double position_tolerance, rotation_tolerance; /* in reaches and radians */
    double *pose;                                  /* scratch, */
    ikb_transform *frames;                         /* as is this */
} six_hinges;

typedef struct hinge_links {
    frame from_base; /* to the first hinge's frame, in the rig's units */
    frame links[HINGES];
} hinge_links;

typedef struct hinge_solution {
    double angles[HINGES];
    double distance, angle; /* from the target */
} hinge_solution;

/* The distinct solutions of one problem, whatever the limits say. */
typedef struct gathered_solutions {
    hinge_solution items[MOST_GATHERED];
    int count;
} gathered_solutions;

/* False if the task is of another kind. Allocates only if it is not. */
bool six_hinges_init(six_hinges *self, const ikb_task *task, arena *memory);
void six_hinges_links(hinge_links *out, const six_hinges *self, const double *start);

/* Gives the solution's place among those gathered, old or new, or -1 if there is no room. */
int solutions_gather(gathered_solutions *self, const hinge_solution *found);
/* Writes those that are within the limits as poses, nearest to the start first, and counts them. */
int six_hinges_write(double *poses, size_t capacity, const six_hinges *self,
                     const gathered_solutions *found, const double *start);

#endif
