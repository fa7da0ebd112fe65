/* ikbench fk: where every link of a rig is, in a given pose. */
#include <stdio.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/numbers.h"
#include "base/warnings.h"
#include "bench/cli/inspect.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/tables.h"
#include "solvers/core/error.h"

static void print_frames(size_t row, const asset *loaded, const ikb_transform *frames) {
    if (row == 0) {
        puts("row,name,x,y,z,qx,qy,qz,qw");
    }
    for (int i = 0; i < ikb_rig_joint_count(loaded->rig); i++) {
        if (loaded->implied && loaded->implied[i]) {
            continue;
        }
        frame link = frame_read(&frames[i]);
        quat q = quat_canonical(link.rotation);
        double values[] = {link.position.x, link.position.y, link.position.z, q.x, q.y, q.z, q.w};
        for (size_t value = 0; value < COUNT_OF(values); value++) {
            values[value] += 0.0; /* turns -0 into 0 */
        }
        printf("%zu,", row);
        csv_write_text(stdout, ikb_rig_joint(loaded->rig, i)->link);
        csv_write_numbers(stdout, values, COUNT_OF(values));
        putchar('\n');
    }
}

static ikb_status print_rest(ikb_transform *frames, const asset *loaded, ikb_error *error) {
    double *pose = calloc((size_t)ikb_rig_pose_size(loaded->rig) + 1, sizeof *pose);
    if (!pose) {
        return FAIL_MEMORY(error);
    }
    ikb_pose_zero(pose, loaded->rig);
    ikb_forward_kinematics(frames, loaded->rig, pose);
    print_frames(0, loaded, frames);
    free(pose);
    return IKB_OK;
}

static ikb_status print_table(ikb_transform *frames, const asset *loaded, const arguments *given,
                              ikb_error *error) {
    table_options options = {.columns = flag_text(given, "columns"),
                             .metres_per_unit = loaded->metres_per_unit};
    pose_table table;
    TRY(poses_read(&table, flag_text(given, "joints"), loaded->rig, TABLE_OF_JOINTS, &options,
                   error));
    size_t pose_size = (size_t)ikb_rig_pose_size(loaded->rig);
    for (size_t row = 0; row < table.count; row++) {
        ikb_forward_kinematics(frames, loaded->rig, table.poses + row * pose_size);
        print_frames(row, loaded, frames);
    }
    pose_table_free(&table);
    return IKB_OK;
}

static ikb_status read_instant(double *seconds, const clip *played, const arguments *given,
                               ikb_error *error) {
    const char *time = flag_text(given, "time");
    long long index = 0;
    TRY(flag_integer(&index, given, "frame", 0, played->frame_count - 1, error));
    *seconds = (double)index * played->frame_time;
    if (time && !(text_to_number(seconds, time) && isfinite(*seconds) && *seconds >= 0)) {
        return FAIL(error, IKB_BAD_INPUT, "--time is a number of seconds from 0, not '%s'", time);
    }
    if (time && *seconds > played->duration + played->frame_time / 100) {
        warn_user("the clip ends at %g s, so this is its last pose", played->duration);
    }
    return IKB_OK;
}

static ikb_status print_clip(ikb_transform *frames, const asset *loaded, const arguments *given,
                             ikb_error *error) {
    int index = 0;
    if (flag_given(given, "clip")) {
        TRY(asset_find_clip(&index, loaded, flag_text(given, "clip"), error));
    } else if (loaded->clip_count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "%s has no clips", flag_text(given, "rig"));
    }
    const clip *played = &loaded->clips[index];
    double start;
    TRY(read_instant(&start, played, given, error));
    int rows = flag_given(given, "frame") || flag_given(given, "time") ? 1 : played->frame_count;
    for (int row = 0; row < rows; row++) {
        asset_sample_frames(frames, loaded, index, start + row * played->frame_time);
        print_frames((size_t)row, loaded, frames);
    }
    return IKB_OK;
}

static bool asks_for_clip(const arguments *given) {
    return flag_given(given, "clip") || flag_given(given, "frame") || flag_given(given, "time");
}

static ikb_status run(const arguments *given, ikb_error *error) {
    if (flag_given(given, "joints") ? asks_for_clip(given)
                                    : flag_given(given, "frame") && flag_given(given, "time")) {
        return FAIL(error, IKB_BAD_INPUT,
                    "give one pose: --joints, or a clip's --frame, or a clip's --time");
    }
    asset *loaded;
    TRY(rig_from_flags(&loaded, given, error));
    ikb_transform *frames = calloc((size_t)ikb_rig_joint_count(loaded->rig), sizeof *frames);
    ikb_status status = !frames                       ? FAIL_MEMORY(error)
                        : flag_given(given, "joints") ? print_table(frames, loaded, given, error)
                        : asks_for_clip(given)        ? print_clip(frames, loaded, given, error)
                                                      : print_rest(frames, loaded, error);
    free(frames);
    asset_destroy(loaded);
    return status;
}

static const flag pose_flags[] = {
    {"joints", "FILE", "a table with a column for each joint; absent joints are at zero"},
    {"columns", "LIST", "the names of that table's columns, if it has no header"},
    {"clip", "NAME|INDEX", "a clip of the rig's file (default: the first); alone, all its frames"},
    {"frame", "N", "one frame of the clip, from 0"},
    {"time", "SECONDS", "one instant of the clip"},
    {0}};

const command fk_command = {
    .name = "fk",
    .usage = "--rig FILE [--joints FILE | --frame N | --clip NAME|INDEX --time SECONDS]",
    .summary = "Print the position and rotation of every link in a pose",
    .details = "Prints CSV, row,name,x,y,z,qx,qy,qz,qw, in the file's own units and axes: from a\n"
               "robot's root link, or in a character's scene. With no pose, prints the rest pose.\n"
               "Joint values are never clamped to their limits.\n\n"
               "  ikbench fk --rig ur5.urdf --joints poses.csv\n"
               "  ikbench fk --rig fox.glb --clip Walk --time 0.5",
    .flags = {rig_flags, pose_flags},
    .run = run};
