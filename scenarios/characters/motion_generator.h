/* Generated motion: a humanoid at one instant of one clip, and the moves that it can make. Every
 * move is a smooth function of time, sized by the skeleton's own limbs. */
#ifndef IKBENCH_CHARACTERS_MOTION_GENERATOR_H
#define IKBENCH_CHARACTERS_MOTION_GENERATOR_H

#include "scenarios/characters/pose_editor.h"
#include "scenarios/characters/script.h"
#include "scenarios/characters/terrain.h"

typedef struct actor {
    puppet puppet;
    terrain ground;
    uint64_t seed, clip;
    int frame_index;
    double time, share; /* in seconds, and as a share of the clip */
    frame soles[2];     /* set by a move: where they belong on flat ground */
} actor;

/* A number that is constant through a clip, and differs from clip to clip and from name to name. */
double actor_trait(const actor *self, const char *name, double lower, double upper);
/* A smooth random signal between the bounds, of about this frequency. */
double actor_wander(const actor *self, const char *name, double hertz, double lower, double upper);

/* An arm's line from shoulder to wrist, against the chest. All zero hangs straight down. */
typedef struct arm_pose {
    double raise, spread, yaw; /* forward, then sideways, then outward about the vertical */
    double extension;          /* as a share of the arm's length */
    double swivel;             /* turns the elbow outward */
    double wrist_bend, wrist_twist;
} arm_pose;

#define ARM_RELAXED ((arm_pose){.raise = 0.1, .spread = 0.2, .extension = 0.97, .swivel = 0.3})

/* Call these in this order. The first starts again from the rest pose. */
void actor_set_pelvis(const actor *self, vec3 between_hips, quat turn);
void actor_set_spine(const actor *self, quat chest_turn, quat head_turn);
void actor_set_arm(const actor *self, int side, arm_pose arm);
void actor_set_leg(actor *self, int side, frame sole, double toe_bend);

/* The height of the hip joints, with the legs extended by this share. */
double actor_hip_height(const actor *self, double extension);

/* gait.c: the pelvis and legs of a walk. Gives the swing of the left leg, from -1 to 1. */
double actor_stride(actor *self, quat *heading, double pace);

/* moves.c */
void actor_perform(actor *self, motion_kind motion);
void actor_stand(actor *self);
/* Whether the move's feet travel, so that the pelvis must be lowered until they are in reach. */
bool actor_walks(const actor *self, motion_kind motion);

/* The share of a `lean` by which the hands are on the table. */
#define LEAN_CONTACT 0.2

#endif
