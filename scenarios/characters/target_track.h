/* A user's table of targets, as a character's scene sees it. */
#ifndef IKBENCH_CHARACTERS_TARGET_TRACK_H
#define IKBENCH_CHARACTERS_TARGET_TRACK_H

#include "scenarios/characters/scene.h"
#include "scenarios/characters/stepping.h"

/* The place on the floor at which a figure that stands is among one row's targets, and faces as
 * they do. It is the origin if the task cannot move the figure. */
frame track_standing_place(const character_scene *scene, size_t row);
/* The scene must have a goal on the head. */
trackers track_trackers(const character_scene *scene, size_t row);

#endif
