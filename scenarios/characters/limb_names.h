/* Finds a limb by its bones' names, as far as the skeleton bears them out. */
#ifndef IKBENCH_CHARACTERS_LIMB_NAMES_H
#define IKBENCH_CHARACTERS_LIMB_NAMES_H

#include "scenarios/characters/bone_names.h"
#include "scenarios/characters/shape.h"

/* `limb` is LIMB_ARM or LIMB_LEG, plus a side. Keeps the joints of `known`, and leaves -1 for those
 * that no name gives. */
limb_joints limb_by_names(const ikb_rig *rig, int limb, limb_joints known);

bool joint_is_named(const ikb_rig *rig, int joint, bone_part part, body_side side);

#endif
