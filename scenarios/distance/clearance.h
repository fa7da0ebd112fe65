/* How far a pose is from colliding, by exact distances in double precision. Nothing here is shared
 * with the solvers, so the judge relies on it too.
 *
 *     clearance_probe *probe = clearance_probe_create(task, &memory);
 *     ikb_forward_kinematics(links, ikb_task_rig(task), pose);
 *     clearance_place(probe, links);
 *     clearance_set_obstacles(probe, obstacles_of_this_problem);
 *     if (clearance_collides(probe)) ...
 */
#ifndef IKBENCH_DISTANCE_CLEARANCE_H
#define IKBENCH_DISTANCE_CLEARANCE_H

#include <ikbench/collisions.h>

#include "base/memory.h"

/* Whether it is IKB_NO_SHAPE, or has a known kind, a place, and finite sizes that are not negative.
 * Distances to any other mean nothing. */
bool shape_is_measurable(const ikb_shape *shape);
/* Signed, between two shapes in one frame: negative by the depth of an overlap. */
double shape_distance(const ikb_shape *first, const ikb_shape *second);

typedef struct clearance_probe clearance_probe; /* holds a workspace: one per thread */

typedef struct closest_pair {
    double clearance; /* the least signed distance, less the margins; infinite with no pair */
    int part, shape;  /* -1 with no pair */
    int other_part, other_shape; /* -1 for an obstacle */
    int obstacle;                /* the task's, and then the problem's; -1 for a part */
} closest_pair;

/* For a task that has collisions, and outlives it. NULL when out of memory. */
clearance_probe *clearance_probe_create(const ikb_task *task, arena *memory);

/* `links` has a frame for each joint of ikb_task_rig(). */
void clearance_place(clearance_probe *self, const ikb_transform *links);
struct rigid_frame;
void clearance_place_part(clearance_probe *self, int part, const struct rigid_frame *link);
/* The problem's own: ikb_collisions.problem_obstacles of them, or NULL for none, as at first. They
 * are copied, and the task's own obstacles stay. */
void clearance_set_obstacles(clearance_probe *self, const ikb_shape *obstacles);

/* The rest measure what was placed last. */
closest_pair clearance_closest(clearance_probe *self);
/* Whether the clearance is below `least`. Quicker than finding it. */
bool clearance_is_below(clearance_probe *self, double least);
/* The same between the robot's own parts alone. */
bool clearance_self_is_below(clearance_probe *self, double least);

static inline bool clearance_collides(clearance_probe *self) {
    return clearance_is_below(self, 0);
}

/* Of any two parts, whether the task checks that pair or not. A clearance of `enough` or more is
 * given as `enough`, and sooner. */
double clearance_of_parts(clearance_probe *self, int first, int second, double enough);
/* Of the robot from one more obstacle, likewise. */
double clearance_from_shape(clearance_probe *self, const ikb_shape *obstacle, double enough);
/* On the part's surface and on the other's, in the base's frame. There must be a pair. */
void clearance_points(double points[2][3], const clearance_probe *self, const closest_pair *pair);

#endif
