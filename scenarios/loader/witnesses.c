#include "scenarios/loader/witnesses.h"

#include "scenarios/distance/clearance.h"

ikb_status witnesses_check(problem_set *set, const scenario *from, ikb_error *error) {
    if (!ikb_task_settings(from->task)->collisions) {
        return IKB_OK;
    }
    const ikb_rig *rig = ikb_task_rig(from->task);
    arena memory = {0};
    clearance_probe *probe = clearance_probe_create(from->task, &memory);
    ikb_transform *links = TRY_NEW(&memory, ikb_transform, ikb_rig_joint_count(rig));
    ikb_status status = probe && links ? IKB_OK : FAIL_MEMORY(error);
    for (size_t row = 0; status == IKB_OK && row < set->count; row++) {
        if (set->labels[row].reach != REACH_REACHABLE) {
            continue;
        }
        if (set->true_poses) {
            ikb_forward_kinematics(links, rig,
                                   set->true_poses + row * (size_t)ikb_rig_pose_size(rig));
            clearance_place(probe, links);
            clearance_set_obstacles(probe, problem_obstacles(set, from, row));
        }
        if (!set->true_poses || clearance_collides(probe)) {
            set->labels[row].reach = REACH_UNKNOWN;
        }
    }
    arena_free(memory);
    return status;
}
