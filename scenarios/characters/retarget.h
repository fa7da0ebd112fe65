/* Carries one humanoid's clip over to another, whatever their proportions, rest poses and axes. */
#ifndef IKBENCH_CHARACTERS_RETARGET_H
#define IKBENCH_CHARACTERS_RETARGET_H

#include "scenarios/characters/clip_player.h"
#include "scenarios/characters/humanoid.h"

typedef struct retargeting {
    const clip_player *player; /* of the clip, on its own skeleton */
    const humanoid *from, *to;
    stage from_stage; /* on the clip's floor */
    int *partners; /* per joint of `to`: the source's toe, finger or such that it copies, or -1 */
} retargeting;

/* Gives it `partners`, to free(). `rig` is the skeleton of `to`. */
ikb_status retarget_pair_bones(retargeting *self, const ikb_rig *rig, ikb_error *error);
/* The pose of `rig` at a moment of the clip. False when out of memory. */
bool retarget_sample(double *pose, const ikb_rig *rig, const retargeting *self, double seconds);

#endif
