/* Many captures open with one frame of a T-pose, for retargeting, that is no part of the motion. */
#ifndef IKBENCH_CHARACTERS_T_POSE_H
#define IKBENCH_CHARACTERS_T_POSE_H

#include "scenarios/characters/humanoid.h"

/* Whether the first frame is a T-pose, an A-pose or the rest pose, and the second jumps away from
 * it. `body` may be NULL. */
ikb_status clip_opens_with_t_pose(bool *answer, const asset *from, int clip_index,
                                  const humanoid *body, ikb_error *error);

#endif
