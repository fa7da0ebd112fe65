/* The legs that a creature stands on, whether it has two or eight. Lengths are on the stage. */
#ifndef IKBENCH_CHARACTERS_LEGS_H
#define IKBENCH_CHARACTERS_LEGS_H

#include "scenarios/characters/pose_editor.h"

#define STILL_SPEED 0.1     /* metres a second: a point of a sole that is slower is still */
#define PLANTED_HEIGHT 0.35 /* above the floor; clips have their own steps and boxes */
#define FLOOR_HEIGHT 0.06   /* a planted foot that is lower is meant to be on the floor */

enum { LEG_LIMIT = 16 };

/* A paw touches the ground at one point, its sole's origin, which is both its heel and its ball. */
typedef struct body_leg {
    body_limb limb;
    body_foot foot;
} body_leg;

typedef struct leg_set {
    body_leg items[LEG_LIMIT];
    int count;   /* a humanoid has two, left and right, even where a limb does not exist */
    int root;    /* the floating joint that carries them, or -1 */
    double pace; /* factor on the speeds that tell a planted foot; over 1 for a fast cycle on the
                    spot */
} leg_set;

leg_set legs_of_humanoid(const humanoid *body);
/* The arm or leg that ends at `joint`, or NULL. `body` and `legs` may be NULL. */
const body_limb *limb_ending_at(const humanoid *body, const leg_set *legs, int joint);
/* The point on the floor under the middle of the legs' roots. */
vec3 legs_centre(const leg_set *self, const pose_editor *figure);
/* That of a humanoid's missing leg hangs straight under the hips. */
frame legs_sole(const leg_set *self, const pose_editor *figure, int leg);

static inline bool foot_is_paw(const body_foot *foot) {
    return foot->heel.z == foot->ball.z;
}

/* How high the lower of the heel and the ball is, with the sole in this frame. */
static inline double foot_height(const body_foot *foot, frame sole) {
    return fmin(frame_apply(sole, foot->heel).y, frame_apply(sole, foot->ball).y);
}

static inline vec3 vec3_level(vec3 v) {
    return (vec3){v.x, 0, v.z};
}

#endif
