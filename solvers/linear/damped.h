/* The damped least-squares step: the dq that minimises
 *
 *     sum over goals of |J dq - e|^2_W / damping  +  sum over freedoms of dq^2 / inverse_weight.
 *
 * With one damping for all goals that is (J'WJ + damping / inverse_weight) dq = J'We. */
#ifndef IKBENCH_LINEAR_DAMPED_H
#define IKBENCH_LINEAR_DAMPED_H

#include <ikbench/plugin.h>

#include "solvers/kinematics/jacobian.h"
#include "solvers/linear/limit_rule.h"

typedef enum backend { BACKEND_AUTO, BACKEND_STRUCTURED, BACKEND_DENSE, BACKEND_LAPACK } backend;
typedef enum null_aim { AIM_NONE, AIM_START, AIM_LIMITS, AIM_PREFERRED } null_aim;

#define DAMPED_OPTIONS                                                                             \
    {.name = "backend",                                                                            \
     .kind = IKB_OPTION_CHOICE,                                                                    \
     .initial = BACKEND_AUTO,                                                                      \
     .most = 3,                                                                                    \
     .help = "the linear solve: along the rig's structure, dense across lanes, or dense through "  \
             "LAPACK",                                                                             \
     .choices = "auto|structured|dense|lapack"},                                                   \
        {.name = "nullspace",                                                                      \
         .kind = IKB_OPTION_CHOICE,                                                                \
         .initial = AIM_NONE,                                                                      \
         .most = 3,                                                                                \
         .help = "what spare freedoms are used for: staying near the start, keeping off the "      \
                 "limits, or the preferred values",                                                \
         .choices = "none|start|limits|preferred"},                                                \
    {                                                                                              \
        .name = "settle", .kind = IKB_OPTION_INTEGER, .initial = 8, .least = 1, .most = 1e4,       \
        .help = "iterations over which the null-space aim fades out"                               \
    }

typedef struct damped {
    jacobian jacobian;
    wide *damping; /* per goal, for the solver to set before each step */

    /* NULL, or the solver's own shapes, which apply after the wave's and are laid out as they are.
     * To be set before damped_init(). */
    wvec *shapes;

    /* Sets jacobian.step from the wave's errors. May be called again with other errors. */
    void (*solve)(struct damped *self);
    void *workspace;

    limit_rule limits;
    null_aim aim;
    real settle;
    wide *start;   /* the pose that each lane's search began at */
    wide *bias;    /* per freedom: the part of the step that is already decided */
    screw *errors; /* per goal: the errors before `bias` was taken from them */
    screw *motions;
} damped;

/* Reads LIMITS_OPTION and DAMPED_OPTIONS, where the method declares them. */
ikb_status damped_init(damped *self, wave *measured, const ikb_options *options, ikb_error *error)
    PER_VARIANT(damped_init);

/* Builds the Jacobian and sets jacobian.step, with the limit rule and the null-space aim. */
void damped_step(damped *self, lane_progress progress) PER_VARIANT(damped_step);

/* Less damping than this would be lost in rounding. The solve over a tree loses more. */
LANE_INLINE double damped_least_damping(const damped *self) {
    const model *m = &self->jacobian.wave->model;
    bool is_tree = m->goal_count > 1 || (m->has_partial && !m->goals[0].has_position);
    return (double)REAL_EPSILON * (is_tree ? 64 : 1);
}

/* The back ends. Each sets `solve` and `workspace`. */
void damped_use_structure(damped *self) PER_VARIANT(damped_use_structure);
ikb_status damped_use_dense(damped *self, backend choice, ikb_error *error)
    PER_VARIANT(damped_use_dense);

#endif
