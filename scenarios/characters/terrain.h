/* The ground under a clip, as a height over the stage. */
#ifndef IKBENCH_CHARACTERS_TERRAIN_H
#define IKBENCH_CHARACTERS_TERRAIN_H

#include "scenarios/characters/stage.h"
#include "solvers/core/random.h"

typedef enum terrain_kind {
    TERRAIN_FLAT,
    TERRAIN_UP,
    TERRAIN_UNEVEN,
    TERRAIN_DOWN,
    TERRAIN_OWN /* the user's, which stays where it is in the rig's world */
} terrain_kind;

/* Stairs run along Z, and a tread is centred on the origin. */
typedef struct terrain {
    terrain_kind kind;
    double tread, rise; /* uneven ground: the hummocks' length and height */
    double phase;
    const struct landscape *own;
} terrain;

/* Treads are made deep enough for one step of this length each. */
terrain terrain_create(terrain_kind kind, double step, random_stream *stream);
bool terrain_has_steps(const terrain *self);
double terrain_height(const terrain *self, vec3 point);
/* Where a sole that would stand at `point` does stand: wholly on one tread, or tilted to the
 * surface normal. `heel` and `ball` are its ends, from that point. */
frame terrain_foothold(const terrain *self, vec3 point, vec3 heel, vec3 ball);

#endif
