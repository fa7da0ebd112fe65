/* Legs for a body that is tracked only at its head and hands. */
#ifndef IKBENCH_CHARACTERS_STEPPING_H
#define IKBENCH_CHARACTERS_STEPPING_H

#include "scenarios/characters/pose_editor.h"
#include "scenarios/characters/terrain.h"

/* All that the steps are planned from: the head's and the hands' links, on the stage. */
typedef struct trackers {
    frame head;
    vec3 hands[2];
} trackers;

typedef struct leg_plan {
    frame ankle;
    vec3 pole;
} leg_plan;

typedef struct step_plan {
    frame place; /* on the floor under the body, turned the way that it faces */
    leg_plan legs[2];
} step_plan;

/* Set the first two, and zero the rest. */
typedef struct stepper {
    const humanoid *body;
    const terrain *ground;

    bool has_begun, knows_velocity;
    vec3 centre, velocity;
    double heading;
    frame soles[2]; /* where each stands, or last stood */
    bool is_swinging;
    int side;                /* of the swing, or of the last one */
    double progress;         /* from 0 to 1 */
    frame foothold, landing; /* where the swing is bound, and that smoothed */
} stepper;

/* Plans the next frame, `seconds` after the last, with no knowledge of those to come. */
step_plan stepper_advance(stepper *self, trackers seen, double seconds);
/* Forgets the pose of a figure's legs, and brings them as near to the plan as they reach. */
void stepping_pose_legs(const pose_editor *figure, const step_plan *plan);

/* How high the head's link is over the floor, in a figure that stands at ease. */
double stepping_head_height(const humanoid *body);

#endif
