/* Hands and feet that follow the world, a prop or a bone, blended with the motion as animated. */
#ifndef IKBENCH_CHARACTERS_SPACES_H
#define IKBENCH_CHARACTERS_SPACES_H

#include "scenarios/characters/clip_instance.h"
#include "scenarios/characters/script.h"

/* `spare_pose` is room for one pose of the take. */
void spaces_apply(take *self, const script *plan, double *spare_pose);

#endif
