#include "solvers/core/recentre.h"

#include <stdlib.h>

#include "solvers/core/collisions.h"
#include "solvers/core/error.h"

#define FAR_IN_REACHES 2.0

/* The topmost joint that moves a goal's tip, or -1. */
static int first_mover(const ikb_task *task) {
    const ikb_rig *rig = ikb_task_rig(task);
    int first = -1;
    for (int g = 0; g < ikb_task_settings(task)->goal_count && first < 0; g++) {
        for (int i = ikb_task_goal(task, g)->tip; i >= 0; i = ikb_rig_joint(rig, i)->parent) {
            first = ikb_task_joint_moves(task, i) ? i : first;
        }
    }
    return first;
}

static vec3 rest_position(const ikb_rig *rig, int joint) {
    vec3 position = {0, 0, 0};
    for (; joint >= 0; joint = ikb_rig_joint(rig, joint)->parent) {
        position = frame_apply(frame_read(&ikb_rig_joint(rig, joint)->origin), position);
    }
    return position;
}

static ikb_status create_moved(ikb_task **moved, const ikb_rig *rig, ikb_task_config config,
                               vec3 origin, ikb_error *error) {
    arena scratch = {0};
    if (config.collisions) {
        config.collisions = collisions_recentre(config.collisions, origin, &scratch);
    }
    ikb_status status =
        scratch.failed ? FAIL_MEMORY(error) : ikb_task_create(moved, rig, &config, error);
    arena_free(scratch);
    return status;
}

static void move_root(ikb_joint *joints, const ikb_rig *rig, int end, vec3 origin) {
    for (int i = end; i >= 0; i = joints[i].parent) {
        if (joints[i].parent < 0) {
            vec3_write(joints[i].origin.position, vec3_sub(rest_position(rig, i), origin));
        }
    }
}

/* Moves the root of each goal's chain. A leader that is off every chain has no place to keep. */
static ikb_status move_roots(ikb_task **moved, const ikb_task *task, vec3 origin,
                             ikb_error *error) {
    const ikb_rig *rig = ikb_task_rig(task);
    int count = ikb_rig_joint_count(rig);
    ikb_joint *joints = calloc((size_t)count, sizeof *joints);
    if (!joints) {
        return FAIL_MEMORY(error);
    }
    for (int i = 0; i < count; i++) {
        joints[i] = *ikb_rig_joint(rig, i);
    }
    for (int g = 0; g < ikb_task_settings(task)->goal_count; g++) {
        move_root(joints, rig, ikb_task_goal(task, g)->tip, origin);
        move_root(joints, rig, ikb_task_goal(task, g)->relative_to, origin);
    }
    for (int i = 0; i < count; i++) { /* mimic joints that only carry parts */
        move_root(joints, rig, joints[i].leader >= 0 ? i : -1, origin);
    }
    ikb_rig *moved_rig;
    ikb_status status = ikb_rig_create(&moved_rig, joints, count, error);
    free(joints);
    TRY(status);
    status = create_moved(moved, moved_rig, *ikb_task_settings(task), origin, error);
    ikb_rig_destroy(moved_rig);
    return status;
}

ikb_status task_recentre(ikb_task **centred, vec3 *origin, const ikb_task *task, ikb_error *error) {
    *centred = NULL;
    *origin = rest_position(ikb_task_rig(task), first_mover(task));
    bool is_far = vec3_length(*origin) > FAR_IN_REACHES * ikb_task_reach(task);
    return is_far ? move_roots(centred, task, *origin, error) : IKB_OK;
}
