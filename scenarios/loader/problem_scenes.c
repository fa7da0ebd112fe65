#include "scenarios/loader/problem_scenes.h"

#include "scenarios/loader/collisions.h"
#include "solvers/core/joint.h"

const problem_scene *scene_of_problem(const scenario *from, uint64_t problem) {
    if (!from->collisions || from->collisions->scenes.count == 0) {
        return NULL;
    }
    const problem_scene_list *scenes = &from->collisions->scenes;
    return &scenes->items[problem / (uint64_t)from->frames % (uint64_t)scenes->count];
}

void closest_pair_names(const char *names[2], const ikb_task *task, const problem_scene *scene,
                        const closest_pair *pair) {
    const ikb_collisions *collisions = ikb_task_settings(task)->collisions;
    int own = pair->obstacle - collisions->obstacle_count;
    names[0] = ikb_task_part(task, pair->part)->name;
    names[1] = "an obstacle";
    if (pair->obstacle < 0) {
        names[1] = ikb_task_part(task, pair->other_part)->name;
    } else if (own < 0 && collisions->obstacle_names) {
        names[1] = collisions->obstacle_names[pair->obstacle];
    } else if (own >= 0 && scene && own < scene->obstacles.count) {
        names[1] = scene->obstacles.items[own].name;
    }
}

void problem_scene_write(ikb_shape *obstacles, int room, const problem_scene *scene) {
    for (int i = 0; i < room; i++) {
        obstacles[i] =
            i < scene->obstacles.count ? scene->obstacles.items[i].shape : (ikb_shape){0};
    }
}

ikb_status problems_add_obstacles(problem_set *set, const scenario *from, ikb_error *error) {
    const ikb_collisions *collisions = ikb_task_settings(from->task)->collisions;
    int room = collisions ? collisions->problem_obstacles : 0;
    if (room == 0 || !scene_of_problem(from, 0)) {
        return IKB_OK;
    }
    set->obstacles = calloc(set->count, (size_t)room * sizeof *set->obstacles);
    for (size_t i = 0; set->obstacles && i < set->count; i++) {
        problem_scene_write(set->obstacles + i * (size_t)room, room,
                            scene_of_problem(from, set->first + i));
    }
    return set->obstacles ? IKB_OK : FAIL_MEMORY(error);
}

bool true_pose_is_free(pose_checker *checker, const problem_set *set, const scenario *from,
                       size_t row) {
    size_t pose_size = (size_t)ikb_rig_pose_size(ikb_task_rig(from->task));
    clearance_set_obstacles(checker->probe, problem_obstacles(set, from, row));
    return pose_is_free(checker, set->true_poses + row * pose_size);
}

bool request_is_in_limits(const scenario *from, uint64_t problem) {
    const ikb_rig *rig = ikb_task_rig(from->task);
    const double *goal = from->collisions->goals + problem * (size_t)ikb_rig_pose_size(rig);
    for (int j = 0; j < ikb_rig_joint_count(rig); j++) {
        const ikb_joint *joint = ikb_rig_joint(rig, j);
        int at = ikb_rig_pose_offset(rig, j);
        if (joint_value_count(joint) == 1 && (goal[at] < joint->lower || goal[at] > joint->upper)) {
            return false;
        }
    }
    return true;
}
