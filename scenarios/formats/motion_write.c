/* Turns poses into each link's own keys, and saves them. */
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "scenarios/formats/bounds.h"
#include "scenarios/formats/motion_writers.h"
#include "scenarios/formats/readers.h"
#include "solvers/core/error.h"

typedef ikb_status motion_writer(FILE *out, const baked_motion *motion, ikb_error *error);

static ikb_status bake_locals(baked_motion *motion, ikb_transform *frames, const double *poses,
                              ikb_error *error) {
    size_t pose_size = (size_t)ikb_rig_pose_size(motion->rig);
    frame *local = motion->locals;
    for (int index = 0; index < motion->frame_count; index++) {
        ikb_forward_kinematics(frames, motion->rig, poses + (size_t)index * pose_size);
        for (int i = 0; i < motion->joint_count; i++, local++) {
            const ikb_joint *joint = ikb_rig_joint(motion->rig, i);
            frame parent = joint->parent < 0 ? FRAME_IDENTITY : frame_read(&frames[joint->parent]);
            *local = frame_mul(frame_inverse(parent), frame_read(&frames[i]));
            if (!isfinite(vec3_length(local->position) + local->rotation.w)) {
                return FAIL(error, IKB_BAD_INPUT, "frame %d: joint '%s' is not finite", index,
                            joint->name);
            }
        }
    }
    return IKB_OK;
}

/* Writes beside `path` first, so that a failure leaves any file that is there as it was. */
static ikb_status save(const char *path, const char *draft, motion_writer *write_format,
                       const baked_motion *motion, ikb_error *error) {
    FILE *out = fopen(draft, "wbe");
    if (!out) {
        return FAIL(error, IKB_BAD_INPUT, "cannot create it: %s", strerror(errno));
    }
    ikb_status status = write_format(out, motion, error);
    bool written = !ferror(out);
    written = fclose(out) == 0 && written;
    if (status == IKB_OK && (!written || rename(draft, path) != 0)) {
        status = FAIL(error, IKB_FAILED, "cannot write it: %s", strerror(errno));
    }
    if (status != IKB_OK) {
        (void)remove(draft);
    }
    return status;
}

ikb_status motion_write(const char *path, const ikb_rig *rig, const double *poses, int frame_count,
                        double frame_time, ikb_error *error) {
    bool is_bvh = path_ends_with(path, ".bvh");
    if (!is_bvh && !path_ends_with(path, ".glb")) {
        return FAIL(error, IKB_BAD_INPUT, "%s: the name must end in .bvh or .glb", path);
    }
    if (frame_count < 1 || frame_count > FRAME_LIMIT || !(frame_time > 0) || isinf(frame_time)) {
        return FAIL(error, IKB_BAD_INPUT, "%s: a clip needs 1 to %d frames, a positive time apart",
                    path, FRAME_LIMIT);
    }
    char *draft;
    if (asprintf(&draft, "%s.%d.part", path, (int)getpid()) < 0) {
        return FAIL_MEMORY(error);
    }
    int joint_count = ikb_rig_joint_count(rig);
    baked_motion motion = {rig, joint_count, frame_count, frame_time,
                           calloc((size_t)frame_count * (size_t)joint_count, sizeof(frame))};
    ikb_transform *frames = calloc((size_t)joint_count, sizeof *frames);
    ikb_status status =
        frames && motion.locals ? bake_locals(&motion, frames, poses, error) : FAIL_MEMORY(error);
    if (status == IKB_OK) {
        status = save(path, draft, is_bvh ? bvh_write : glb_write, &motion, error);
    }
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", path);
    }
    free(draft);
    free(frames);
    free(motion.locals);
    return status;
}
