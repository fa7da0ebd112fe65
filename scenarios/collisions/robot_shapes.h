/* A robot's collision geometry from YAML. Each function fills or replaces an asset's `geometry`. */
#ifndef IKBENCH_COLLISIONS_ROBOT_SHAPES_H
#define IKBENCH_COLLISIONS_ROBOT_SHAPES_H

#include "scenarios/formats/asset.h"
#include "scenarios/settings/tree.h"

/* From the `shapes` and `disable` of a rig written in YAML. */
ikb_status robot_shapes_read(asset *self, const setting *rig, ikb_error *error);

/* From a file with `collision_spheres`, as cuRobo and `ikbench spheres` write it. Its extra links
 * and locked joints change the rig. */
ikb_status sphere_file_apply(asset *self, const char *path, ikb_error *error);

/* The section of a cuRobo robot file that describes the robot, or NULL in any other document. */
const setting *curobo_kinematics(const setting *root);
/* Reads the URDF that the section names, and applies the section to it. */
ikb_status curobo_rig_read(asset **out, arena *memory, const setting *kinematics, ikb_error *error);

/* The two halves of that. The first remakes the rig, and sets the asset's own base and tips. */
ikb_status curobo_edit_rig(asset *self, arena *memory, const setting *kinematics, ikb_error *error);
ikb_status curobo_read_spheres(asset *self, arena *memory, const setting *kinematics,
                               ikb_error *error);

/* [x, y, z, qw, qx, qy, qz] */
ikb_status curobo_read_pose(ikb_transform *pose, const setting *value, ikb_error *error);
/* Refuses a rig whose unit is not known, for a file whose lengths are in metres. */
ikb_status units_per_metre(double *scale, double metres_per_unit, const setting *file,
                           ikb_error *error);

#endif
