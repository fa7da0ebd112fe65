/* Poses a skeleton by where its links should be on the stage, whatever their local axes. It shares
 * no code with the solvers, so the source motion favours none of them. Limits are left to the end.
 */
#ifndef IKBENCH_CHARACTERS_POSE_EDITOR_H
#define IKBENCH_CHARACTERS_POSE_EDITOR_H

#include "scenarios/characters/humanoid.h"
#include "scenarios/characters/poses.h"

typedef struct puppet {
    const ikb_rig *rig;
    const humanoid *body; /* NULL for other creatures, which have only the first two functions */
    stage stage;
    double *pose;
} puppet;

/* `joint` may be -1, for the world. */
frame puppet_link(const puppet *self, int joint);
/* Turns one joint so that its link has this orientation, or as near as the joint can. */
void puppet_orient(const puppet *self, int joint, quat rotation);
/* Turns a link by `turn` from its orientation at rest, in the stage's axes. */
void puppet_turn_from_rest(const puppet *self, int joint, quat turn);
/* How a link is turned from its orientation at rest. */
quat puppet_turn_of(const puppet *self, int joint);
/* Moves the whole figure, if its root floats. */
void puppet_move(const puppet *self, frame motion);
/* Turns the link of `last` by `turn` from rest, spread evenly over the joints below `first`. */
void puppet_bend(const puppet *self, int first, int last, quat turn);
frame puppet_sole(const puppet *self, int side);
/* The place on the floor under the hips, turned the way that they face. */
frame puppet_standing_place(const puppet *self);

/* Brings the limb's end as near to `goal` as it can, with the elbow or knee towards `direction`. */
void puppet_reach(const puppet *self, const body_limb *limb, vec3 goal, vec3 direction);
/* Gives the limb's end this frame, and disturbs the bend as little as it can. */
void puppet_place(const puppet *self, const body_limb *limb, frame end);

#endif
