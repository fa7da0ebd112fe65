/* The triangles of a link's collision shapes. */
#ifndef IKBENCH_SPHERES_MESHES_H
#define IKBENCH_SPHERES_MESHES_H

#include "bench/tools/spheres/surface.h"
#include "scenarios/formats/link_geometry.h"

/* Finds the mesh that a robot's file names. A package is sought in `packages`, in those of ROS's
 * environment variables, and in the folders above the robot's file. */
ikb_status mesh_find(const char **path, arena *memory, const char *name, const char *robot_file,
                     text_list packages, ikb_error *error);

/* Appends the triangles of a shape about its centre, which enclose it or else lie within it. */
void shape_triangles(triangle_list *triangles, arena *memory, const ikb_shape *shape,
                     bool encloses);

#endif
