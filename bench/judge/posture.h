/* A pose of the model, with its errors, its merit and the merit's slopes. The merit is
 * 1/2 sum over goals of weight * (position error / reach)^2 + weight * angle^2. */
#ifndef IKBENCH_JUDGE_POSTURE_H
#define IKBENCH_JUDGE_POSTURE_H

#include "bench/judge/goal_error.h"
#include "bench/judge/joints.h"

/* Of a special goal that is no aim, `miss` and `turn` hold the values of its residuals. */
typedef struct goal_state {
    vector miss; /* tip minus target, in reaches; for an aim, the line of sight, negated */
    vector turn; /* the rotation vector from where the tip should face to where it does */
    double distance, angle; /* its errors, in reaches and radians; 0 where it asks nothing */
} goal_state;

typedef struct goal_weights {
    double position, rotation;
} goal_weights;

/* The Gauss-Newton Hessian of some goals, with respect to the motion of the link they hang from. */
typedef struct stiffness {
    screw rows[6];
} stiffness;

typedef struct posture {
    const model *model;
    const goal_weights *weights;
    joint_state *joints;

    /* From posture_evaluate. */
    placement *links;
    goal_state *goals;
    goal_residuals *residuals;             /* per goal; set for the special ones */
    double merit;                          /* may overflow */
    double position_error, rotation_error; /* the worst; NaN if any is not finite */
    bool solved;                           /* within tolerance, whatever the limits say */

    /* From posture_linearise. */
    freedom_state *freedoms;
    double *slopes;          /* per freedom; a follower's is counted with its leader's */
    screw *wrenches;         /* per branch */
    double *loads;           /* per branch: the weighted sum of the errors that hang from it */
    stiffness *springs;      /* per branch, of the goals at its end alone */
    stiffness *goal_springs; /* per goal; in their place, if any goal is relative */
} posture;

/* The arena notes any want of memory. */
void posture_init(posture *self, const model *of, const goal_weights *weights, arena *memory);

/* False if a value is not finite, or a quaternion has no direction. */
bool posture_read(posture *self, const double *pose);
/* `from`, moved by `factor` times a step for each freedom. */
void posture_step(posture *self, const posture *from, const double *steps, double factor,
                  limit_rule rule);
/* Finds the links alone. */
void posture_place(posture *self);
void posture_evaluate(posture *self, const ikb_target *targets);
void posture_linearise(posture *self);
/* A goal's target in the base's frame, once the links are placed. */
stance posture_target(const posture *self, const ikb_goal *goal, const ikb_target *target);
/* The axes of a placed link, rather than of its working frame. */
matrix posture_link_frame(const posture *self, int link);

/* The largest rotation (radians) or translation (reaches) that the steps ask of any joint. */
double posture_step_size(const posture *self, const double *steps);

#endif
