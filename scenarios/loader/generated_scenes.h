/* `collisions.generate`: a scene for each problem, made around the pose that gave its targets. */
#ifndef IKBENCH_LOADER_GENERATED_SCENES_H
#define IKBENCH_LOADER_GENERATED_SCENES_H

#include "scenarios/collisions/furniture.h"
#include "scenarios/loader/collision_draft.h"
#include "scenarios/loader/pose_checker.h"
#include "scenarios/loader/problems.h"

typedef struct scene_generator {
    const char *name;      /* "table", "shelf", "cage" or "self" */
    bool has_furniture;    /* if not, the robot's own parts are what comes within the gap */
    furniture_order order; /* but for the tool */
} scene_generator;

/* Sets the scenario's generator, if it has one, and gives each problem places for its pieces. Comes
 * once the draft has its other obstacles, and knows whether self-collision is on. */
ikb_status scene_generator_read(collision_draft *draft, ikb_error *error);

/* Fills the obstacles of a row that has its true pose and targets. False if that pose collides, or
 * does not suit the scene, so that another must be drawn. */
bool scene_generate(problem_set *set, const scenario *from, size_t row, pose_checker *checker);
/* Says why none of so many poses would do for a problem. */
ikb_status scene_refuse(const scenario *from, uint64_t problem, int poses, ikb_error *error);

#endif
