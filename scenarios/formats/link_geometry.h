/* The collision geometry that a robot's file describes. Reading it never fails a rig, and opens no
 * mesh: faults wait here for a task that turns collisions on. */
#ifndef IKBENCH_FORMATS_LINK_GEOMETRY_H
#define IKBENCH_FORMATS_LINK_GEOMETRY_H

#include <ikbench/collisions.h>

typedef struct link_shape {
    int joint;        /* that carries it; -1 for the world */
    ikb_shape shape;  /* in the link's frame. Of a mesh, only the frame is set */
    const char *mesh; /* as the file names it, such as package://arm/hand.stl; or NULL */
    double mesh_scale[3];
    const char *fault; /* "FILE:LINE: why it cannot be used", or NULL */
} link_shape;

typedef struct link_pair {
    int first, second; /* joints; -1 for the world */
} link_pair;

typedef struct robot_geometry {
    const char *file; /* that meshes are sought beside */
    link_shape *shapes;
    int shape_count;
    link_pair *excluded; /* links that the file itself says do not collide with each other */
    int excluded_count;
} robot_geometry;

#endif
