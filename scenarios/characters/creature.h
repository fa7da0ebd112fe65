/* Finds the legs of a skeleton that is no humanoid, from its shape and its clip. */
#ifndef IKBENCH_CHARACTERS_CREATURE_H
#define IKBENCH_CHARACTERS_CREATURE_H

#include "scenarios/characters/legs.h"
#include "scenarios/characters/recording.h"

/* `feet` are the joints that the user has named, if any. Puts the recording's stage on the
 * creature's floor, at a scale that makes its legs as long as those of a 1.8 m figure. */
ikb_status creature_find_legs(leg_set *legs, recording *played, const int *feet, int foot_count,
                              ikb_error *error);

#endif
