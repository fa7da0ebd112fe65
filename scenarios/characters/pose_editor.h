/* Poses a skeleton by where its links should be on the stage, whatever their local axes. It shares
 * no code with the solvers, so the source motion favours none of them. Limits are left to the end.
 */
#ifndef IKBENCH_CHARACTERS_POSE_EDITOR_H
#define IKBENCH_CHARACTERS_POSE_EDITOR_H

#include "scenarios/characters/humanoid.h"
#include "scenarios/characters/poses.h"

typedef struct pose_editor {
    const ikb_rig *rig;
    const humanoid
        *body; /* NULL for other creatures, which have no rest pose, soles or hips here */
    stage stage;
    double *pose;
} pose_editor;

/* `joint` may be -1, for the world. */
frame editor_link(const pose_editor *self, int joint);
/* Turns one joint so that its link has this orientation, or as near as the joint can. */
void editor_orient(const pose_editor *self, int joint, quat rotation);
/* Turns a link by `turn` from its orientation at rest, in the stage's axes. */
void editor_turn_from_rest(const pose_editor *self, int joint, quat turn);
/* How a link is turned from its orientation at rest. */
quat editor_turn_of(const pose_editor *self, int joint);
/* Moves the whole figure, if its root floats. */
void editor_move(const pose_editor *self, frame motion);
/* The same for any creature, given the joint that floats, or -1. */
void editor_move_root(const pose_editor *self, int root, frame motion);
/* Turns the link of `last` by `turn` from rest, spread evenly over the joints below `first`. */
void editor_bend(const pose_editor *self, int first, int last, quat turn);
/* That of a missing leg hangs straight under the hips. */
frame editor_sole(const pose_editor *self, int side);
/* The place on the floor under the hips, turned the way that they face. */
frame editor_standing_place(const pose_editor *self);

/* Brings the limb's end as near to `goal` as it can, with the elbow or knee towards `direction`. */
void editor_reach(const pose_editor *self, const body_limb *limb, vec3 goal, vec3 direction);
/* Gives the limb's end this frame, and disturbs the bend as little as it can. */
void editor_place(const pose_editor *self, const body_limb *limb, frame end);

#endif
