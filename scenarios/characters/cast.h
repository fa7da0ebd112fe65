/* The inside of a character scene. */
#ifndef IKBENCH_CHARACTERS_CAST_H
#define IKBENCH_CHARACTERS_CAST_H

#include "scenarios/characters/binding.h"
#include "scenarios/characters/recording.h"
#include "scenarios/characters/scene.h"
#include "scenarios/characters/script.h"

struct character_scene {
    const ikb_rig *rig; /* the asset's */
    script script;
    humanoid *body;         /* or NULL, */
    ikb_error not_humanoid; /* for this reason */
    recording recording;
    binding binding; /* set by character_scene_bind */
};

#endif
