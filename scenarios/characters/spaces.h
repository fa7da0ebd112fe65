/* Hands and feet that follow the world, a prop or a bone, blended with the motion as animated. */
#ifndef IKBENCH_CHARACTERS_SPACES_H
#define IKBENCH_CHARACTERS_SPACES_H

#include "scenarios/characters/clip_instance.h"
#include "scenarios/characters/options.h"

/* `spare_pose` is room for one pose of the clip's rig. */
void spaces_apply(clip_instance *self, const character_options *options, double *spare_pose);

#endif
