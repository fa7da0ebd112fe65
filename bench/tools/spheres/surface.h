/* A link's surface as triangles: what lies inside it, and points on it. */
#ifndef IKBENCH_SPHERES_SURFACE_H
#define IKBENCH_SPHERES_SURFACE_H

#include "scenarios/formats/mesh.h"
#include "solvers/core/random.h"

enum { SURFACE_RAYS = 30 };

typedef struct surface {
    triangle_list triangles;
    LIST(struct surface_node) nodes; /* a tree of boxes; the first holds all */
    double *areas;                   /* of the triangles up to and with each */
    bool *is_buried;                 /* per triangle: it is enclosed, as an inner wall is */
    vec3 rays[SURFACE_RAYS];
    vec3 lower, upper;
} surface;

/* Takes the triangles over, and reorders them. There must be at least one. */
surface surface_create(arena *memory, triangle_list triangles);

static inline double surface_area(const surface *self) {
    return self->areas[self->triangles.count - 1];
}

/* On a triangle that is not buried. */
vec3 surface_nearest(const surface *self, vec3 point);
/* Whether at most a quarter of the ways from the point lead out. So hollows count as solid, and a
 * mesh may have holes, overlap itself or be inside out. */
bool surface_encloses(const surface *self, vec3 point);

/* Uniform by area. */
const triangle *surface_draw_triangle(const surface *self, random_stream *stream);
vec3 triangle_draw_point(const triangle *self, random_stream *stream);
/* Its length is the area. */
vec3 triangle_normal(const triangle *self);

/* One of `count` unit vectors, spread evenly along a spiral. */
vec3 spread_direction(int index, int count);

static inline double distance_between(vec3 one, vec3 other) {
    return vec3_length(vec3_sub(one, other));
}

#endif
