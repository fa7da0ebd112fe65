/* Finds a body in a skeleton from its tree and its bones' lengths, whatever they are called. */
#ifndef IKBENCH_CHARACTERS_SHAPE_H
#define IKBENCH_CHARACTERS_SHAPE_H

#include "scenarios/characters/poses.h"
#include "scenarios/formats/asset.h"

/* A limb on the right is the one on the left plus SIDE_RIGHT. */
enum { LIMB_ARM = 0, LIMB_LEG = 2, LIMB_COUNT = 4 };

/* The least share of their length by which legs carry on the line of the trunk, when standing. */
#define UPRIGHT 0.7

typedef struct limb_joints {
    int root, middle, end;
} limb_joints;

#define NO_LIMB_JOINTS ((limb_joints){-1, -1, -1})

typedef enum stance { STANCE_UNKNOWN, STANCE_UPRIGHT, STANCE_ON_ALL_FOURS } stance;

typedef struct body_shape {
    stance stance;
    limb_joints limbs[LIMB_COUNT]; /* believe them only of an upright body */
    double uprightness;
} body_shape;

/* Leaves in `links` the pose in which the body stands: the rest pose, or a moment of a clip. */
ikb_status shape_find(body_shape *self, ikb_transform *links, const asset *skeleton,
                      ikb_error *error);
/* The head that `chest` carries between two arms, or -1. `waist` is any point low in the trunk. */
int shape_find_head(const ikb_rig *rig, const ikb_transform *links, int chest,
                    const int shoulders[2], vec3 waist);
/* The way that files have a figure face, where nothing in it says. */
vec3 customary_forward(vec3 up);

#endif
