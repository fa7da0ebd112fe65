/* A humanoid's volume, as capsules. The motion figures and collisions both use these. */
#ifndef IKBENCH_CHARACTERS_CAPSULES_H
#define IKBENCH_CHARACTERS_CAPSULES_H

#include "scenarios/characters/humanoid.h"

/* On the stage. A part that the body lacks has a radius of minus infinity. */
typedef struct capsule {
    vec3 from, to;
    double radius;
} capsule;

/* The trunk and the head, then the upper and the lower bone of each limb. */
enum { CAPSULE_TRUNK, CAPSULE_HEAD, FIRST_LIMB_CAPSULE };
enum { CAPSULE_COUNT = FIRST_LIMB_CAPSULE + 2 * LIMB_COUNT };

/* `links` has a frame on the stage for every link. */
void capsules_wrap(capsule capsules[CAPSULE_COUNT], const humanoid *body, const frame *links);

/* A capsule should stay clear of those below this number. So a limb is kept from the trunk, the
 * head and the other limbs, but not from itself. */
static inline int capsule_rivals(int index) {
    return index < FIRST_LIMB_CAPSULE ? 0 : index - (index - FIRST_LIMB_CAPSULE) % 2;
}

/* Makes the capsules of the rest pose a skeleton's collision geometry, with the pairs that are left
 * out. The trunk's is cut at each joint of the spine, so that it bends with it. */
ikb_status capsules_as_geometry(asset *skeleton, const humanoid *body, ikb_error *error);

/* Gives the ball joints of `pose` the turns of the rest pose, since a skeleton's zero pose may be a
 * heap of bones. `rig` is the skeleton's, or one made from it with the same links. */
void capsules_hold_rest(double *pose, const ikb_rig *rig, const asset *skeleton,
                        const humanoid *body);

#endif
