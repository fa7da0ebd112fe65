/* A recognised humanoid, measured from its rest pose. Lengths and frames are on the stage. */
#ifndef IKBENCH_CHARACTERS_HUMANOID_H
#define IKBENCH_CHARACTERS_HUMANOID_H

#include "scenarios/characters/roles.h"
#include "scenarios/characters/stage.h"
#include "scenarios/formats/asset.h"

#define FIGURE_HEIGHT 1.8

/* A limb that the body lacks has -1 for its joints, and the length that it would have. */
typedef struct body_limb {
    int root, middle, end;
    vec3 bend_axis; /* in the middle link's frame; a positive turn flexes the limb */
    double length;
    double outward; /* +1 or -1: the side of the stage's X that it is on */
} body_limb;

/* A sole's frame is on the ground under the ankle, and has the stage's axes when it stands flat. */
typedef struct body_foot {
    frame sole;      /* in the foot link's frame */
    vec3 heel, ball; /* in the sole's frame */
    double ankle_height;
} body_foot;

typedef struct humanoid {
    int roles[ROLE_COUNT]; /* -1 for a part that it lacks */
    role_route routes[ROLE_COUNT];
    int root; /* the floating joint that carries the hips, or -1 */
    stage stage;
    body_limb limbs[LIMB_COUNT];
    body_foot feet[2];
    vec3 between_hips;   /* at rest */
    bool stands_at_zero; /* if not, the rest pose is made from a moment of a clip */
    double *rest_pose;
    frame *rest; /* of every link */
} humanoid;

/* `roles` holds the joints that the user has named, and -1 for the rest. */
ikb_status humanoid_create(humanoid **out, const asset *skeleton, const int roles[ROLE_COUNT],
                           ikb_error *error);
/* Measures it again, on a rig with the same joints but other offsets. */
ikb_status humanoid_measure(humanoid *self, const ikb_rig *rig, const asset *clips,
                            ikb_error *error);
void humanoid_destroy(humanoid *self);

static inline bool limb_exists(const body_limb *limb) {
    return limb->end >= 0;
}

/* The left one of LIMB_ARM or LIMB_LEG; the right one if the body lacks that. */
static inline const body_limb *humanoid_any_limb(const humanoid *self, int pair) {
    return &self->limbs[pair + !limb_exists(&self->limbs[pair])];
}

/* The turn, in the world, from its own stage to that of a clip which stands along another axis. */
static inline quat humanoid_tilt(const humanoid *self, const stage *other) {
    return quat_mul(other->world.rotation, quat_inverse(self->stage.world.rotation));
}

/* Whether some role of it was found in this way. */
bool humanoid_took_route(const humanoid *self, role_route route);

/* The limb that ends at `joint`, or NULL. */
const body_limb *humanoid_limb_ending_at(const humanoid *self, int joint);

/* Where the elbow or knee points, at right angles to the limb, given its links in any space. */
vec3 limb_bend_direction(const body_limb *limb, vec3 root, frame middle, vec3 end);

/* The coordinate axis that a unit direction is close to, or else the direction itself. */
vec3 snap_to_axis(vec3 direction);

#endif
