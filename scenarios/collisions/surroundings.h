/* What a scene file says: obstacles, things that the robot holds, and how the robot stands. */
#ifndef IKBENCH_COLLISIONS_SURROUNDINGS_H
#define IKBENCH_COLLISIONS_SURROUNDINGS_H

#include "scenarios/collisions/shapes.h"
#include "scenarios/formats/srdf.h"

enum { PROBLEM_SCENE_LIMIT = 100000 };

/* One shape of an obstacle or a held object. Those of one object share its name. */
typedef struct scene_shape {
    const char *name;
    ikb_shape shape;
    int joint; /* of a held object: whose link carries and frames it */
} scene_shape;

typedef LIST(scene_shape) scene_shape_list;

/* What one problem adds to the scenario's obstacles. */
typedef struct problem_scene {
    const char *group; /* that the report counts it under, or NULL */
    scene_shape_list obstacles;
} problem_scene;

typedef LIST(problem_scene) problem_scene_list;

/* Start with the first five fields. Readers add to the rest. */
typedef struct surroundings {
    arena *memory;
    const ikb_rig *rig;
    int base;
    length_units units;
    double *pose; /* of the rig: where joints off the task's chains are held */

    scene_shape_list obstacles; /* in the base's frame */
    problem_scene_list problems;
    scene_shape_list held;
    pair_rule_list rules;
    bool lists_pairs; /* the rules include a whole allowed collision matrix */
} surroundings;

/* A MoveIt planning scene, a cuRobo scene, or a file in ikbench's own form. */
ikb_status surroundings_read_file(surroundings *self, const char *path, ikb_error *error);
/* The `obstacles` and `problems` of a map in ikbench's own form. */
ikb_status surroundings_read_own(surroundings *self, const setting *map, ikb_error *error);
/* `state` is a robot state to lay over the scene's own, or NULL. */
ikb_status surroundings_read_moveit(surroundings *self, const setting *root, const setting *state,
                                    ikb_error *error);
ikb_status surroundings_read_curobo(surroundings *self, const setting *root, ikb_error *error);

/* Copies that own their names too. Running out of memory marks the arena. */
void scene_shapes_append(scene_shape_list *list, arena *memory, scene_shape_list shapes);
problem_scene problem_scene_copy(arena *memory, const problem_scene *scene);

/* For the readers. Refuses more than IKB_OBSTACLE_LIMIT shapes, at `place`. */
ikb_status surroundings_add(surroundings *self, scene_shape_list *list, scene_shape added,
                            const setting *place, ikb_error *error);

#endif
