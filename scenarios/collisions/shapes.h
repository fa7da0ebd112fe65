/* Shapes as ikbench's own YAML writes them, for links and obstacles alike. */
#ifndef IKBENCH_COLLISIONS_SHAPES_H
#define IKBENCH_COLLISIONS_SHAPES_H

#include <ikbench/collisions.h>

#include "scenarios/settings/tree.h"
#include "solvers/core/geometry.h"

#define SHAPE_KEYS "type", "radius", "length", "size", "from", "to", "position", "rotation"

/* The largest size or coordinate in a file of shapes, in that file's units. */
#define SHAPE_LENGTH_LIMIT 1e9

/* From a map with SHAPE_KEYS. The caller refuses unknown keys. */
ikb_status shape_read(ikb_shape *shape, const setting *map, length_units units, ikb_error *error);

/* A length from 0 to the limit. */
ikb_status shape_read_size(double *size, const setting *value, length_units units,
                           ikb_error *error);
/* Three lengths within the limit. */
ikb_status shape_read_point(double point[3], const setting *value, length_units units,
                            ikb_error *error);

/* Lays a capsule's or a cylinder's axis between two points. */
void shape_span(ikb_shape *shape, vec3 from, vec3 to);
ikb_shape shape_moved(frame by, ikb_shape shape);
/* Multiplies every length, its position's too. */
ikb_shape shape_scaled(ikb_shape shape, double scale);

/* "sphere", or for a count other than 1, "spheres". */
const char *shape_kind_name(int kind, int count);

#endif
