/* Which joint of a skeleton is which part of a human body. */
#ifndef IKBENCH_CHARACTERS_ROLES_H
#define IKBENCH_CHARACTERS_ROLES_H

#include <ikbench/ikbench.h>

#include "scenarios/characters/bone_names.h"

/* A role on the right is the one on the left plus SIDE_RIGHT, which is 1. */
typedef enum body_role {
    ROLE_HIPS, /* where the legs and the spine meet */
    ROLE_SPINE,
    ROLE_CHEST, /* where the arms meet */
    ROLE_NECK,
    ROLE_HEAD,
    ROLE_CLAVICLE, /* the upper arm's parent */
    ROLE_UPPER_ARM = ROLE_CLAVICLE + 2,
    ROLE_FOREARM = ROLE_UPPER_ARM + 2,
    ROLE_HAND = ROLE_FOREARM + 2,
    ROLE_THIGH = ROLE_HAND + 2,
    ROLE_SHIN = ROLE_THIGH + 2,
    ROLE_FOOT = ROLE_SHIN + 2,
    ROLE_TOE = ROLE_FOOT + 2, /* the only role that a humanoid may lack */
    ROLE_COUNT = ROLE_TOE + 2
} body_role;

/* "left_hand" and so on, by role, and then NULL. */
extern const char *const role_names[ROLE_COUNT + 1];

/* Fills in the roles that are -1 from the names and the tree, and keeps the others. Refuses a
 * skeleton that is no humanoid, with the role that it lacks. */
ikb_status roles_recognise(int roles[ROLE_COUNT], const ikb_rig *rig, ikb_error *error);

/* Whether `joint` is `ancestor` or hangs from it. */
bool joint_hangs_from(const ikb_rig *rig, int joint, int ancestor);

#endif
