/* Finds the collisions of a wave's poses, from its frames.
 *
 * Every distance gives up a slack that covers the rounding of this precision. So a pose that passes
 * is free in exact arithmetic, and one that fails is within a few roundings of a collision. */
#ifndef IKBENCH_COLLISION_COLLIDER_H
#define IKBENCH_COLLISION_COLLIDER_H

#include "solvers/collision/obstacle.h"
#include "solvers/kinematics/wave.h"

/* Receives the deepest contact of a part with an obstacle, or with another part, in the lanes where
 * that is within range. Its distance is from the margin. An obstacle's node is -1. */
typedef void contact_listener(void *context, const contact *found, mask lanes, int first_node,
                              int second_node);

typedef struct collider {
    const wave *wave;
    hierarchy robot;
    obstacle *obstacles; /* the shared ones that are within reach, and then each lane's own */
    obstacle *dealt;     /* the same, for collider_check_one() */
    int shared, loaded, dealt_shared;
    int own_count; /* places for obstacles in each problem */

    /* In the base's frame. */
    wbasis *bases; /* of each node; [-1] is the base */
    wvec *part_centres, *cluster_centres, *shape_centres;
    bool *is_open; /* per part, and then per cluster: the centres of what it holds are placed */

    wide slack;
    mask live; /* lanes that are still looked at */
    mask hit;

    /* Set by collider_listen(). */
    real range;
    contact_listener *listener;
    void *context;
    contact deepest;
} collider;

/* Takes its memory from the wave's arena, which the caller checks for failure. */
void collider_init(collider *self, wave *measured) PER_VARIANT(collider_init);
/* Gives each lane the obstacles of its own problem. */
void collider_load(collider *self, const ikb_shape *const obstacles[LANES])
    PER_VARIANT(collider_load);
/* Those of `lanes` that collide, or whose pose is not finite. */
mask collider_check(collider *self, mask lanes) PER_VARIANT(collider_check);
/* The same for a wave that has one pose in every lane, with that problem's obstacles. Each lane
 * takes some of them. */
bool collider_check_one(collider *self, const ikb_shape *obstacles) PER_VARIANT(collider_check_one);
/* Makes later checks go on past the first collision, and report all that is nearer than `range`. */
void collider_listen(collider *self, real range, contact_listener *listener, void *context)
    PER_VARIANT(collider_listen);

#endif
