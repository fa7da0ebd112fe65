#include "bench/tools/bake/baking.h"

#include <stdlib.h>

#include "base/warnings.h"
#include "bench/judge/motion/replay.h"
#include "solvers/core/error.h"

/* Gives how far the worst link then is from where the answer has it. */
static double fit_pose(double *pose, const replay *played, int f) {
    const ikb_rig *rig = played->binding.whole;
    const stage *space = &played->instance.stage;
    const frame *links = replay_links(played, &played->answer, f);
    double worst = 0;
    if (played->instance.poses) {
        memcpy(pose, clip_instance_pose(&played->instance, f),
               (size_t)ikb_rig_pose_size(rig) * sizeof *pose);
    }
    for (int joint = 0; joint < ikb_rig_joint_count(rig); joint++) {
        frame parent = pose_link_frame(rig, pose, joint_parent(rig, joint), -1);
        frame local = frame_mul(frame_inverse(parent), stage_to_world(space, links[joint]));
        pose_fit_joint(pose, rig, joint, local);
        vec3 baked = pose_local_frame(rig, pose, joint).position;
        worst = fmax(worst, vec3_distance(baked, local.position));
    }
    return worst;
}

static ikb_status write_replay(const char *path, const replay *played, ikb_error *error) {
    size_t pose_size = (size_t)ikb_rig_pose_size(played->binding.whole);
    double *poses = calloc((size_t)played->frames, pose_size * sizeof *poses);
    if (!poses) {
        return FAIL_MEMORY(error);
    }
    double worst = 0;
    int broken = 0;
    for (int f = 0; f < played->frames; f++) {
        worst = fmax(worst, fit_pose(poses + f * pose_size, played, f));
        broken += played->broken[f];
    }
    if (broken > 0) {
        warn_user("%d answers are not finite, and repeat the frame before", broken);
    }
    if (worst > 1e-6 * played->instance.stage.units_per_metre) {
        warn_user(
            "the skeleton's own joints cannot stretch or turn as the answers do, so a bone is "
            "baked up to %g from its place",
            worst);
    }
    ikb_status status =
        motion_write(path, played->binding.whole, poses, played->frames, played->frame_time, error);
    free(poses);
    return status;
}

ikb_status motion_bake(const char *path, const scenario *from, const problem_set *set,
                       const double *answers, ikb_error *error) {
    replay played;
    ikb_status status = replay_create(&played, from, set, answers, 0, error);
    status = status == IKB_OK ? write_replay(path, &played, error) : status;
    replay_free(&played);
    return status;
}
