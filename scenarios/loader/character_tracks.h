/* Scenarios in which a character follows the user's table of targets. */
#ifndef IKBENCH_LOADER_CHARACTER_TRACKS_H
#define IKBENCH_LOADER_CHARACTER_TRACKS_H

#include "scenarios/loader/problems.h"

struct setting;

/* Whether a table that is tracked on this rig moves a character, and not a robot. */
bool rig_is_skeleton(const asset *rig);

/* Once `owner` has its final task and has read the table. `base` is a joint of the asset's rig, or
 * -1. Where some tip is not below the base, the table stays a plain path. */
ikb_status tracks_bind(scenario *owner, const struct setting *root, int base, ikb_error *error);
/* Gives a set that has the table's targets all that comes from the character. */
ikb_status tracks_finish_problems(problem_set *set, const scenario *from, ikb_error *error);

#endif
