/* Makes a scenario's problems of MotionBenchMaker's requests. */
#include "base/warnings.h"
#include "scenarios/loader/collision_draft.h"
#include "scenarios/loader/problem_scenes.h"
#include "solvers/core/joint.h"

enum { NAMED_REQUEST_LIMIT = 3 };

#define SAME_VALUE 1e-6

/* A task has one shape, so the joints that it leaves out must stand alike in every request. */
ikb_status requests_hold_pose(collision_draft *draft, ikb_error *error) {
    const ikb_rig *rig = draft->around.rig;
    const ikb_rig *solved = ikb_task_rig(draft->task->owner->task);
    const motion_request *first = draft->requests.items;
    for (int j = 0; j < ikb_rig_joint_count(rig); j++) {
        const ikb_joint *joint = ikb_rig_joint(rig, j);
        int count = ikb_rig_find_joint(solved, joint->name) < 0 ? joint_value_count(joint) : 0;
        for (int at = ikb_rig_pose_offset(rig, j); count-- > 0; at++) {
            double held = draft->around.pose[at] = first->start[at];
            for (const motion_request *each = first; each < first + draft->requests.count; each++) {
                if (fmax(fabs(each->start[at] - held), fabs(each->goal[at] - held)) > SAME_VALUE) {
                    return FAIL(error, IKB_BAD_INPUT,
                                "%s: the requests move '%s', which no goal's chain has; name a tip "
                                "below it",
                                each->path, joint->name);
                }
            }
        }
    }
    return IKB_OK;
}

static void take_task_pose(double *out, const ikb_rig *solved, const ikb_rig *rig,
                           const double *pose) {
    for (int j = 0; j < ikb_rig_joint_count(solved); j++) {
        const ikb_joint *joint = ikb_rig_joint(solved, j);
        int source = ikb_rig_find_joint(rig, joint->name);
        for (int i = 0; source >= 0 && i < joint_value_count(joint); i++) {
            out[ikb_rig_pose_offset(solved, j) + i] = pose[ikb_rig_pose_offset(rig, source) + i];
        }
    }
}

static void name_fault(ikb_error *faults, pose_checker *checker, const problem_scene *scene,
                       const motion_request *request, const char *end) {
    const char *names[2];
    closest_pair pair = clearance_closest(checker->probe);
    closest_pair_names(names, checker->task, scene, &pair);
    error_append(faults, "%s%.40s%s (%s: '%.40s' and '%.40s')", faults->message[0] ? ", " : "",
                 scene->group, strrchr(request->path, '/'), end, names[0], names[1]);
}

ikb_status requests_keep_valid(collision_draft *draft, ikb_error *error) {
    scenario *owner = draft->task->owner;
    collision_setup *setup = owner->collisions;
    const ikb_rig *solved = ikb_task_rig(owner->task);
    size_t size = (size_t)ikb_rig_pose_size(solved);
    int total = setup->request_count = draft->requests.count;
    int room = ikb_task_settings(owner->task)->collisions->problem_obstacles;
    pose_checker checker;
    ikb_shape *obstacles = TRY_NEW(draft->around.memory, ikb_shape, room);
    setup->starts = TRY_NEW(&owner->memory, double, (size_t)total *size);
    setup->goals = TRY_NEW(&owner->memory, double, (size_t)total *size);
    TRY(pose_checker_create(&checker, owner->task, draft->around.memory, error));
    if (!obstacles || !setup->starts || !setup->goals) {
        return FAIL_MEMORY(error);
    }
    problem_scene *scenes = draft->around.problems.items;
    ikb_error faults = {""};
    int kept = 0;
    for (int i = 0; i < total; i++) {
        const motion_request *request = &draft->requests.items[i];
        double *start = setup->starts + (size_t)kept * size;
        double *goal = setup->goals + (size_t)kept * size;
        take_task_pose(start, solved, draft->around.rig, request->start);
        take_task_pose(goal, solved, draft->around.rig, request->goal);
        problem_scene_write(obstacles, room, &scenes[i]);
        clearance_set_obstacles(checker.probe, obstacles);
        bool starts_free = pose_is_free(&checker, start);
        if (starts_free && pose_is_free(&checker, goal)) {
            scenes[kept++] = scenes[i];
        } else if (i - kept < NAMED_REQUEST_LIMIT) {
            name_fault(&faults, &checker, &scenes[i], request, starts_free ? "goal" : "start");
        }
    }
    const char *more = total - kept > NAMED_REQUEST_LIMIT ? ", ..." : "";
    if (kept == 0) {
        return FAIL(error, IKB_BAD_INPUT, "every problem's start or goal collides: %s%s",
                    faults.message, more);
    }
    if (kept < total) {
        warn_user("%d of %d problems are valid; leaving out %d whose start or goal collides: %s%s",
                  kept, total, total - kept, faults.message, more);
    }
    draft->around.problems.count = kept;
    bool has_count = setting_get(setting_get(draft->task->root, "targets"), "count");
    owner->count = has_count && owner->count < (uint64_t)kept ? owner->count : (uint64_t)kept;
    return IKB_OK;
}
