/* Builds a table, a shelf unit or a cage around a robot that stands in a known answer. Each piece
 * is slid in from afar until it is `gap` from the robot, so the answer stays free, and the scene is
 * as tight as was asked whatever the robot's shape. */
#ifndef IKBENCH_COLLISIONS_FURNITURE_H
#define IKBENCH_COLLISIONS_FURNITURE_H

#include "scenarios/distance/clearance.h"
#include "solvers/core/geometry.h"
#include "solvers/core/random.h"

typedef enum furniture_kind { FURNITURE_TABLE, FURNITURE_SHELF, FURNITURE_CAGE } furniture_kind;

/* In the base's frame and the rig's units. */
typedef struct furniture_order {
    furniture_kind kind;
    vec3 up;
    double reach, gap;
    vec3 tool, forward; /* where the tool is, and the unit vector that it points along */
} furniture_order;

/* A name for each place that furniture_build() fills, and then NULL. */
const char *const *furniture_names(furniture_kind kind);

/* Whether the tool is held as such furniture calls for: down, or level and outwards. Cheap. */
bool furniture_suits(const furniture_order *order);

/* For an order that suits, and a robot placed in `probe`. A piece with no room is IKB_NO_SHAPE.
 * False where the rest of the robot keeps the furniture far from the tool. */
bool furniture_build(ikb_shape *pieces, const furniture_order *order, clearance_probe *probe,
                     random_stream *random);

#endif
