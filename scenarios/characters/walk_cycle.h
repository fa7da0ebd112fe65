/* A game's walk is often one cycle on the spot. An engine repeats it and carries the character
 * forward, and so does a scenario that places feet. */
#ifndef IKBENCH_CHARACTERS_WALK_CYCLE_H
#define IKBENCH_CHARACTERS_WALK_CYCLE_H

#include "scenarios/characters/clip_player.h"
#include "scenarios/characters/legs.h"

struct recording;

typedef struct walk_cycle {
    double period; /* seconds; 0 if the clip does not repeat */
    vec3 velocity; /* on the stage: what stops its planted feet */
    int root;      /* the joint that is carried */
} walk_cycle;

/* Sets the recording's cycle and the legs' pace. If the clip is on the spot, it then travels, and
 * lasts for at least `repeat` seconds if its ends meet. */
ikb_status walk_cycle_find(struct recording *played, leg_set *legs, double repeat,
                           ikb_error *error);
/* The time in the file's clip that plays at any time of the recording. */
double walk_cycle_phase(const struct recording *played, double seconds);
/* The pose at any time, before the recording's beginning too if the clip repeats. */
void walk_cycle_sample(const pose_editor *figure, const struct recording *played, double seconds);

#endif
