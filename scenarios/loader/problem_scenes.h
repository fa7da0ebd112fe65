/* The obstacles of each problem. */
#ifndef IKBENCH_LOADER_PROBLEM_SCENES_H
#define IKBENCH_LOADER_PROBLEM_SCENES_H

#include "scenarios/collisions/surroundings.h"
#include "scenarios/loader/pose_checker.h"
#include "scenarios/loader/problems.h"

/* NULL if every problem has the same obstacles. Its `group` is what a report goes by. */
const problem_scene *scene_of_problem(const scenario *from, uint64_t problem);

/* The part's name, and that of the other part or the obstacle. `scene` may be NULL. */
void closest_pair_names(const char *names[2], const ikb_task *task, const problem_scene *scene,
                        const closest_pair *pair);

/* Fills `room` places, those past the scene's own obstacles with IKB_NO_SHAPE. */
void problem_scene_write(ikb_shape *obstacles, int room, const problem_scene *scene);

/* Gives the set its `obstacles`, if problems have their own. */
ikb_status problems_add_obstacles(problem_set *set, const scenario *from, ikb_error *error);
/* Whether the true pose of the set's row is clear of the robot itself and of its obstacles. */
bool true_pose_is_free(pose_checker *checker, const problem_set *set, const scenario *from,
                       size_t row);
/* A request's goal is as its file has it, which may be past a limit of this rig. */
bool request_is_in_limits(const scenario *from, uint64_t problem);

#endif
