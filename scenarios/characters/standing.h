/* The pose in which a humanoid is measured, and its landmarks in any pose. */
#ifndef IKBENCH_CHARACTERS_STANDING_H
#define IKBENCH_CHARACTERS_STANDING_H

#include "scenarios/characters/humanoid.h"

/* Where a body lacks a part, the next one inwards stands in for it. */
typedef struct landmarks {
    vec3 head, shoulders, hips, ankles; /* between the two sides */
    vec3 left;                          /* from the right side to the left; 0 without limbs */
} landmarks;

landmarks landmarks_find(const humanoid *body, const frame *links);
/* Of `rest`, before that is put on the stage. */
vec3 standing_up(const humanoid *body);
vec3 standing_forward(const humanoid *body, vec3 up);
double standing_limb_length(const humanoid *body, const body_limb *limb);

/* Fills `rest_pose`, `rest` and `stands_at_zero`, once the roles and the limbs' joints are set. */
ikb_status standing_find(humanoid *body, const ikb_rig *rig, const asset *clips, ikb_error *error);

#endif
