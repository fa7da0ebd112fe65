/* The inside of a character scene. */
#ifndef IKBENCH_CHARACTERS_SCENE_PARTS_H
#define IKBENCH_CHARACTERS_SCENE_PARTS_H

#include "base/list.h"
#include "scenarios/characters/binding.h"
#include "scenarios/characters/donor.h"
#include "scenarios/characters/landscape.h"
#include "scenarios/characters/options.h"
#include "scenarios/characters/recording.h"
#include "scenarios/characters/scene.h"
#include "scenarios/formats/tables.h"

struct character_scene {
    const asset *skeleton;
    const ikb_rig *rig; /* the skeleton's, or that of the recording's player */
    character_options options;
    humanoid *body;         /* or NULL, */
    ikb_error not_humanoid; /* for this reason */
    leg_set legs;           /* a humanoid's; or a creature's, if feet are placed */
    recording recording;
    clip_donor donor;
    const target_table *track; /* the user's targets, or NULL */
    const char *why_generated; /* where a file's motion might be expected; or NULL */

    /* Set by character_scene_bind. */
    binding binding;
    LIST(int) animated_values; /* see scenario_animated_values() */
    landscape own_ground;      /* from character_scene_lay_terrain() */
};

/* The name of the file's longest clip that is called a walk, or NULL. */
const char *scene_walk_name(const asset *skeleton);
/* Once the source is chosen. `feet` is that key of the section, or NULL. */
ikb_status scene_find_legs(character_scene *self, const setting *feet, ikb_error *error);
/* Once the task is bound. Refuses a start from the animation that would be the answer. */
ikb_status scene_check_correction(const character_scene *self, ikb_error *error);

#endif
