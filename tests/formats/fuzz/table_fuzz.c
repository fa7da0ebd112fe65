/* Any bytes as a table of targets, of joints and of answers. Only answers may hold a NaN. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "scenarios/formats/tables.h"
#include "tests/formats/fuzz/fuzz.h"

static const char *const names[] = {"a", "b", "c", "d"};

static void read_targets(const char *path, int tip_count, const char *columns, bool has_frames) {
    target_table table;
    table_options options = {.columns = columns, .metres_per_unit = 0.01, .has_frames = has_frames};
    ikb_error error = {""};
    if (!fuzz_accepted(targets_read(&table, path, names, tip_count, &options, &error), &error,
                       path)) {
        return;
    }
    PROMISE(table.count > 0);
    for (size_t i = 0; i < table.count * (size_t)tip_count; i++) {
        const double *q = table.targets[i].rotation;
        PROMISE(isfinite(table.targets[i].position[0]));
        PROMISE(fabs(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3] - 1) < 1e-12);
    }
    target_table_free(&table);
}

/* The rig has a hinge, a slider, a ball and a floating joint; answers are for the first two. */
static void read_poses(const char *path, pose_table_kind kind) {
    ikb_joint joints[4];
    for (int i = 0; i < 4; i++) {
        joints[i] = ikb_default_joint();
        joints[i].name = names[i];
        joints[i].kind = (ikb_joint_kind)(IKB_HINGE + i);
    }
    ikb_rig *rig;
    PROMISE(ikb_rig_create(&rig, joints, kind == TABLE_OF_ANSWERS ? 2 : 4, NULL) == IKB_OK);
    pose_table table;
    table_options options = {.metres_per_unit = 1, .problem_count = 3};
    ikb_error error = {""};
    if (fuzz_accepted(poses_read(&table, path, rig, kind, &options, &error), &error, path)) {
        for (size_t i = 0; i < table.count * (size_t)ikb_rig_pose_size(rig); i++) {
            PROMISE(isfinite(table.poses[i]) || kind == TABLE_OF_ANSWERS);
        }
        pose_table_free(&table);
    }
    ikb_rig_destroy(rig);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    int file = memfd_create("table", 0);
    PROMISE(file >= 0 && write(file, data, size) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/dev/fd/%d", file);
    read_targets(path, 1, NULL, false);
    read_targets(path, 1, NULL, true);
    read_targets(path, 1, "x,y,z,qw,qx,qy,qz", false);
    read_targets(path, 2, NULL, true);
    read_poses(path, TABLE_OF_JOINTS);
    read_poses(path, TABLE_OF_STARTS);
    read_poses(path, TABLE_OF_ANSWERS);
    close(file);
    return 0;
}
