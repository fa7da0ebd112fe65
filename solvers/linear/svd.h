/* The singular value decomposition of the weighted Jacobian, A = sum of sigma u v', and the steps
 * that are made from it: dq = sum of gain (u'e) sigma v. A gain of 1 / sigma^2 inverts A. */
#ifndef IKBENCH_LINEAR_SVD_H
#define IKBENCH_LINEAR_SVD_H

#include "solvers/kinematics/jacobian.h"
#include "solvers/linear/limit_rule.h"

typedef enum svd_backend { SVD_JACOBI, SVD_LAPACK } svd_backend;

#define SVD_OPTIONS                                                                                \
    {.name = "backend",                                                                            \
     .kind = IKB_OPTION_CHOICE,                                                                    \
     .initial = SVD_JACOBI,                                                                        \
     .most = 1,                                                                                    \
     .help = "the decomposition: one-sided Jacobi across lanes, or LAPACK on one lane at a time",  \
     .choices = "jacobi|lapack"},                                                                  \
        CLAMP_OR_DROP_OPTION

/* One term of the sum. Terms come in no particular order. */
typedef struct svd_term {
    wide *left;  /* u */
    wide *right; /* sigma v; it follows `left` in memory */
    wide square; /* sigma^2 */
    wide share;  /* u'e */
    wide gain;   /* for the solver to set */
} svd_term;

typedef struct svd {
    jacobian jacobian;
    int rows, columns;
    wide *matrix, *residual; /* as jacobian_dense() gives them */
    svd_term *terms;         /* one per row; those beyond the rank have a sigma of zero */
    wide largest_square;
    bool drops; /* the joints that press on a limit */
    struct jacobi_turn *turns;
    struct lapack_workspace *lapack;
} svd;

/* Reads SVD_OPTIONS. */
ikb_status svd_init(svd *self, wave *measured, const ikb_options *options, ikb_error *error)
    PER_VARIANT(svd_init);
/* Builds the Jacobian of the stepping lanes, and sets all of every term but its gain. */
void svd_factor(svd *self, lane_progress progress) PER_VARIANT(svd_factor);
/* Sets jacobian.step. */
void svd_step(svd *self) PER_VARIANT(svd_step);

/* The lanes in which a term is more than rounding, and its sigma above a share of the largest. */
LANE_INLINE mask svd_term_counts(const svd *self, const svd_term *term, wide share) {
    wide least = wmax(share, splat(16 * REAL_EPSILON));
    return less(madd(self->largest_square, least * least, splat(REAL_TINY)), term->square);
}

#endif
