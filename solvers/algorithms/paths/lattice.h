/* The graph that a whole-path solver searches: a layer of candidate poses for each frame, each
 * linked to the candidate before it on the best way there. */
#ifndef IKBENCH_ALGORITHMS_PATHS_LATTICE_H
#define IKBENCH_ALGORITHMS_PATHS_LATTICE_H

#include "solvers/core/arena.h"
#include "solvers/lanes/wide.h"

/* A hinge or slider that the task moves. */
typedef struct path_joint {
    int value; /* its place in a pose */
    double lower, upper, max_speed;
    double draw_lower, draw_upper; /* its sampling range */
    double unit;                   /* what counts as one radian of travel */
    real per_unit;
    bool turns;    /* a whole turn gives the same pose, and may stay within its limits */
    bool endless;  /* it turns, and its limits are too far to matter */
    double alike;  /* within this of each other, two values are repeats */
    double stride; /* the most that it moves into this frame without a reconfiguration */
} path_joint;

/* The best way to a candidate: the fewest reconfigurations, and then the least travel. */
typedef struct way {
    int from;   /* in the layer before */
    int breaks; /* reconfigurations beyond the fewest of the layer before */
    double travel;
} way;

typedef struct layer {
    int count;
    int carried; /* the first so many lead to all the rest, which are whole turns away */
    double *poses;
    way *ways;
    double spacing[2]; /* of the unbroken candidates and of the rest; see lattice_has_like() */
    ikb_result result; /* the work that found them, and whether they meet the targets */
} layer;

typedef struct lattice {
    path_joint *joints;
    int joint_count;
    size_t pose_size;
    int room; /* of a layer */

    /* The layer before, LANES candidates at a time: breaks, travel, and a row for each joint. */
    wide *rows;
    int waves;
} lattice;

/* Check the arena after each. The first leaves `room` for the caller to choose before the rest. */
void lattice_find_joints(lattice *self, const ikb_task *task, arena *memory)
    PER_VARIANT(lattice_find_joints);
void lattice_reserve(lattice *self, int room, arena *memory) PER_VARIANT(lattice_reserve);
layer *layers_create(const lattice *self, size_t count, arena *memory) PER_VARIANT(layers_create);
void layer_copy(const lattice *self, layer *to, const layer *from) PER_VARIANT(layer_copy);

/* The candidate with the best way. */
int layer_best(const layer *self) PER_VARIANT(layer_best);

/* Begins a frame that comes `duration` after `before`: NaN if unknown, infinite if untimed. */
void lattice_follow(lattice *self, const layer *before, double duration)
    PER_VARIANT(lattice_follow);
way lattice_way_to(const lattice *self, const double *pose) PER_VARIANT(lattice_way_to);
/* Whether the layer has a candidate so near that this pose would add nothing. A `spacing` of 1
 * tells apart all but repeats, and a larger one widens that distance by its factor. */
bool lattice_has_like(const lattice *self, const layer *in, const double *pose, double spacing)
    PER_VARIANT(lattice_has_like);

#endif
