/* Which joint of a skeleton is which part of a human body. */
#ifndef IKBENCH_CHARACTERS_ROLES_H
#define IKBENCH_CHARACTERS_ROLES_H

#include "scenarios/characters/bone_names.h"
#include "scenarios/characters/shape.h"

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
    ROLE_TOE = ROLE_FOOT + 2,
    ROLE_COUNT = ROLE_TOE + 2
} body_role;

/* "left_hand" and so on, by role, and then NULL. */
extern const char *const role_names[ROLE_COUNT + 1];

/* How a role was found, in the order in which the ways are tried. */
typedef enum role_route {
    ROUTE_NONE,
    ROUTE_GIVEN,
    ROUTE_VRM,
    ROUTE_NAME,
    ROUTE_SHAPE,
    ROUTE_TREE /* it follows from other roles, as the hips do from the legs and the chest */
} role_route;

/* Fills in the roles that are -1, as far as the skeleton has them, and keeps the others. A body
 * always has hips, and a chest if it has an arm or a head. Refuses a skeleton that is no body. */
ikb_status roles_recognise(int roles[ROLE_COUNT], role_route routes[ROLE_COUNT],
                           const asset *skeleton, ikb_error *error);

/* The role of a limb's root. Those of its middle and its end are 2 and 4 more. */
static inline int limb_first_role(int limb) {
    return (limb < LIMB_LEG ? ROLE_UPPER_ARM : ROLE_THIGH) + limb % 2;
}

#endif
