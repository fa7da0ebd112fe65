/* What the strips and the player agree to draw of a replay. */
#ifndef IKBENCH_MOTION_DRAWING_H
#define IKBENCH_MOTION_DRAWING_H

#include "bench/judge/motion/replay.h"

#define HEAD_RADIUS 0.09

/* Turns the stage so that Y is up. What has legs is staged so already, a robot stands along Z,
 * and any other skeleton as its file says. */
quat upright_turn(const scenario *from);
bool replay_has_ground(const replay *self);
/* The top of the body. Links above it only carry it about. */
int replay_hips(const replay *self);
/* Whether the line from its parent to this link is part of the body, which those of root bones,
 * control bones and a face are not. */
bool replay_has_bone(const replay *self, int link);

#endif
