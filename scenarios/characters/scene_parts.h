/* The inside of a character scene. */
#ifndef IKBENCH_CHARACTERS_SCENE_PARTS_H
#define IKBENCH_CHARACTERS_SCENE_PARTS_H

#include "scenarios/characters/binding.h"
#include "scenarios/characters/options.h"
#include "scenarios/characters/recording.h"
#include "scenarios/characters/scene.h"

struct character_scene {
    const asset *skeleton;
    const ikb_rig *rig; /* the skeleton's */
    character_options options;
    humanoid *body;         /* or NULL, */
    ikb_error not_humanoid; /* for this reason */
    recording recording;
    binding binding; /* set by character_scene_bind */
};

#endif
