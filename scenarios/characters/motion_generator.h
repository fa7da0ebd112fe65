/* Generated motion: a humanoid at one instant of one clip, and the moves that it can make. Every
 * move is a smooth function of time, sized by the skeleton's own limbs. */
#ifndef IKBENCH_CHARACTERS_MOTION_GENERATOR_H
#define IKBENCH_CHARACTERS_MOTION_GENERATOR_H

#include "scenarios/characters/options.h"
#include "scenarios/characters/pose_editor.h"
#include "scenarios/characters/terrain.h"

typedef struct motion_generator {
    pose_editor editor;
    terrain ground;
    uint64_t seed, clip;
    int frame_index;
    double time, share; /* in seconds, and as a share of the clip */
    frame soles[2];     /* set by a move: where they belong on flat ground */
} motion_generator;

/* A number that is constant through a clip, and differs from clip to clip and from name to name. */
double generator_trait(const motion_generator *self, const char *name, double lower, double upper);
/* A smooth random signal between the bounds, of about this frequency. */
double generator_wander(const motion_generator *self, const char *name, double hertz, double lower,
                        double upper);

/* An arm's line from shoulder to wrist, against the chest. All zero hangs straight down. */
typedef struct arm_pose {
    double raise, spread, yaw; /* forward, then sideways, then outward about the vertical */
    double extension;          /* as a share of the arm's length */
    double swivel;             /* turns the elbow outward */
    double wrist_bend, wrist_twist;
} arm_pose;

#define ARM_RELAXED ((arm_pose){.raise = 0.1, .spread = 0.2, .extension = 0.97, .swivel = 0.3})

/* Call these in this order. The first starts again from the rest pose. */
void generator_set_pelvis(const motion_generator *self, vec3 between_hips, quat turn);
void generator_set_spine(const motion_generator *self, quat chest_turn, quat head_turn);
void generator_set_arm(const motion_generator *self, int side, arm_pose arm);
void generator_set_leg(motion_generator *self, int side, frame sole, double toe_bend);

/* The height of the hip joints, with the legs extended by this share. */
double generator_hip_height(const motion_generator *self, double extension);

/* gait.c: the pelvis and legs of a walk. Gives the swing of the left leg, from -1 to 1. */
double generator_stride(motion_generator *self, quat *heading, double pace);

/* moves.c */
void generator_perform(motion_generator *self, motion_kind motion);
void generator_stand(motion_generator *self);
/* Whether the move's feet travel, so that the pelvis must be lowered until they are in reach. */
bool generator_walks(const motion_generator *self, motion_kind motion);

/* The share of a `lean` by which the hands are on the table. */
#define LEAN_CONTACT 0.2

#endif
