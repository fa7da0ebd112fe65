/* Turns poses into each link's own keys, and saves them. */

#include "base/memory.h"
#include "base/output_file.h"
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

static ikb_status write_poses(FILE *out, motion_writer *write_format, baked_motion motion,
                              const double *poses, ikb_error *error) {
    arena memory = {0};
    motion.locals =
        TRY_NEW(&memory, frame, (size_t)motion.frame_count * (size_t)motion.joint_count);
    ikb_transform *frames = TRY_NEW(&memory, ikb_transform, motion.joint_count);
    ikb_status status =
        memory.failed ? FAIL_MEMORY(error) : bake_locals(&motion, frames, poses, error);
    if (status == IKB_OK) {
        status = write_format(out, &motion, error);
    }
    arena_free(memory);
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
    output_file file;
    TRY(output_open(&file, path, error));
    baked_motion motion = {rig, ikb_rig_joint_count(rig), frame_count, frame_time};
    ikb_status status = write_poses(file.out, is_bvh ? bvh_write : glb_write, motion, poses, error);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", path);
    }
    return output_close(&file, status, error);
}
