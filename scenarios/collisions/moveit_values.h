/* The small messages of ROS in YAML, as Robowflex writes them (lists and names) or as
 * `rostopic echo` does (maps and numbers). Lengths stay in metres. */
#ifndef IKBENCH_COLLISIONS_MOVEIT_VALUES_H
#define IKBENCH_COLLISIONS_MOVEIT_VALUES_H

#include "scenarios/collisions/shapes.h"

/* A Pose or a Transform; the identity if `map` is NULL. */
ikb_status moveit_read_pose(frame *pose, const setting *map, ikb_error *error);
/* A SolidPrimitive of the object so named, at the origin. */
ikb_status moveit_read_primitive(ikb_shape *shape, const setting *map, const char *object,
                                 ikb_error *error);
/* Writes a joint's value into a pose. Fixed and mimic joints are left as they are, and so is a
 * joint that the rig lacks, unless it `must_exist`. */
ikb_status moveit_set_joint(double *pose, const ikb_rig *rig, const setting *name,
                            const setting *value, bool must_exist, ikb_error *error);
/* Two lists of one length, either of which may be absent if the other is empty. */
ikb_status moveit_paired_lists(const setting *map, const char *first, const char *second,
                               ikb_error *error);

#endif
