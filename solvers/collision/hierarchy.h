/* A robot's shapes on the nodes of its model, under two levels of bounding balls: one around each
 * part, and one around each cluster of a few neighbouring shapes. */
#ifndef IKBENCH_COLLISION_HIERARCHY_H
#define IKBENCH_COLLISION_HIERARCHY_H

#include <ikbench/collisions.h>

#include "solvers/kinematics/model.h"

/* In its node's frame, and around a range of the level below. */
typedef struct bounding_ball {
    real centre[3], radius;
    int first, end;
} bounding_ball;

/* As a wshape, in its node's frame. */
typedef struct carried_shape {
    real centre[3];
    real radius; /* of the ball around it */
    real axes[3][3], half[3], barrel, skin;
    bool is_point; /* its core is */
} carried_shape;

typedef struct carried_part {
    bounding_ball bound; /* of clusters */
    int node;
    real reach;        /* from the pivot, in any pose; may be infinite */
    bool only_spheres; /* which no negative margin shrinks to nothing */
} carried_part;

typedef struct checked_pair {
    int first, second;
    real margin;
} checked_pair;

typedef struct hierarchy {
    carried_part *parts;
    bounding_ball *clusters; /* of shapes */
    carried_shape *shapes;
    int part_count, cluster_count, shape_count;
    int *furthest_first; /* the parts, by their reach */
    checked_pair *pairs; /* the task's, less those that can never meet */
    int pair_count;
    int depth;     /* the most nodes above any part */
    real pivot[3]; /* the first node's place */
    real furthest_reach;
    real margin;   /* against obstacles */
    real overhang; /* the furthest that any shape lies from its node */
} hierarchy;

/* From the model's task, which must have collisions. Check the arena for failure afterwards. */
void hierarchy_build(hierarchy *self, const model *m, arena *memory) PER_VARIANT(hierarchy_build);

/* The `half`, `barrel` and `skin` of shapes.h. */
typedef struct core_sizes {
    double half[3], barrel, skin;
} core_sizes;

static inline core_sizes core_sizes_of(const ikb_shape *shape) {
    bool is_box = shape->kind == IKB_BOX;
    bool is_cylinder = shape->kind == IKB_CYLINDER;
    return (core_sizes){{is_box ? shape->half[0] : 0, is_box ? shape->half[1] : 0,
                         shape->kind == IKB_SPHERE ? 0 : shape->half[2]},
                        is_cylinder ? shape->radius : 0,
                        is_box || is_cylinder ? 0 : shape->radius};
}

#endif
