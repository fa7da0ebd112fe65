/* Every branch of an arm's inverse kinematics, across lanes, ranked by limits and by nearness. */
#ifndef IKBENCH_ARMS_BRANCHES_H
#define IKBENCH_ARMS_BRANCHES_H

#include "solvers/algorithms/arms/arm.h"
#include "solvers/kinematics/wave.h"

enum { MOST_BRANCHES = 8 };

/* An arm_link in this variant's precision. */
typedef struct lane_link {
    int hinge;

    real sign, offset, d, a, twist_sine, twist_cosine;

} lane_link;

typedef struct branches {
    const wave *wave;
    arm_shape shape;
    lane_link links[ARM_LINKS];
    wframe from_base, from_tool; /* the inverses of the shape's frames */
    wvec point;
    bool has_square_wrist;
    real negligible; /* a length or a sine that is too small to decide an angle */
    real slack;      /* a miss that the tolerance or rounding may yet excuse */

    /* A pose, for the caller to set. It is what "nearest" is measured from, and it gives the spare
     * hinge and any angle that a singular target leaves open. */
    wide reference[ARM_MOST_HINGES];

    /* Per link and branch. A family gives theta, which then becomes the hinge's value. */
    wide angles[ARM_LINKS][MOST_BRANCHES];
    wide miss[MOST_BRANCHES]; /* how far it strays from the equations; 0 if it solves */
    wide rank[MOST_BRANCHES]; /* least is best; infinite once taken */
    int count;
    mask singular; /* lanes in which an angle was left open */
} branches;

ikb_status branches_init(branches *self, const wave *measured, int hinge_count, ikb_error *error)
    PER_VARIANT(branches_init);
/* The reference for a start: itself, but for the joints that prefer a value. */
void branches_refer_to(branches *self, const wide *start) PER_VARIANT(branches_refer_to);
/* Solves for the wave's targets. */
void branches_find(branches *self) PER_VARIANT(branches_find);
/* Writes the best branch that has not been taken: the nearest of those within the slack, else the
 * one that misses least, else the reference. Gives the lanes in which it is within the slack. */
mask branches_take(branches *self, wide *pose) PER_VARIANT(branches_take);

/* Sample `number` of a sequence that begins at `start` and spreads evenly over a hinge's range. */
LANE_INLINE wide hinge_sample(const node *n, wide start, wide number) {
    real span = n->limited ? n->upper - n->lower : 2 * REAL_PI;
    wide turns = number * REAL(0.6180339887498949);
    wide value = madd(turns - wround(turns), splat(span), start);
    if (n->limited) {
        value = pick(less(splat(n->upper), value), value - span, value);
        value = pick(less(value, splat(n->lower)), value + span, value);
    }
    return scalar_limit(n, value);
}

/* Gives each hinge of a pose the turn that is nearest to the start, or to its preferred value. */
void branches_turn_to_start(const branches *self, wide *pose, const wide *start)
    PER_VARIANT(branches_turn_to_start);

/* Sets `angles` and `miss` for a target, given as the last link's frame in the first
 * axis's, with its position in reaches. */
void family_solve(branches *self, wframe target) PER_VARIANT(family_solve);

#endif
