/* A user's own terrain, from a height map or a mesh, as a height over the stage. */
#ifndef IKBENCH_CHARACTERS_LANDSCAPE_H
#define IKBENCH_CHARACTERS_LANDSCAPE_H

#include "scenarios/characters/stage.h"
#include "scenarios/formats/height_map.h"
#include "scenarios/formats/mesh.h"
#include "scenarios/settings/setting.h"

/* Its own space has the stage's up and unit. */
typedef struct landscape {
    arena memory;
    frame from_stage;
    vec3 lower, upper; /* of its bounds */
    height_map map;    /* which spans the bounds; it has no samples for a mesh */

    /* A grid over the bounds lists the triangles that each cell may hold. */
    triangle_list triangles;
    int side;
    int *cell_starts, *cell_members;
} landscape;

/* From the value of a `terrain` key, which places it in the rig's world. `metres_per_unit` is the
 * rig's. Call landscape_free() whatever the result. */
ikb_status landscape_read(landscape *self, const setting *given, const stage *space,
                          double metres_per_unit, ikb_error *error);
void landscape_free(landscape *self);

static inline bool landscape_exists(const landscape *self) {
    return self->map.samples || self->cell_starts;
}

/* Whether the point lies over or under its bounds. */
bool landscape_spans(const landscape *self, vec3 point);
/* Of its highest surface there. Its edges go on outwards, and a hole is as low as any part. */
double landscape_height(const landscape *self, vec3 point);

#endif
