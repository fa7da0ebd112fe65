/* ikbench fk: where every link of a rig is, in a given pose. */
#include <stdio.h>
#include <stdlib.h>

#include "base/csv.h"
#include "base/numbers.h"
#include "base/warnings.h"
#include "bench/cli/inspect.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/tables.h"
#include "scenarios/loader/layers.h"
#include "solvers/core/error.h"

/* Which links are printed, and in what frame. */
typedef struct frame_printer {
    const asset *loaded;
    ikb_transform *frames;
    int base;
    LIST(int) links;
    ikb_transform tool;
    bool has_tool;
} frame_printer;

static void print_frames(size_t row, const frame_printer *self) {
    if (row == 0) {
        puts("row,name,x,y,z,qx,qy,qz,qw");
    }
    for (int i = 0; i < self->links.count; i++) {
        frame link = frame_read(&self->frames[self->links.items[i]]);
        if (self->base >= 0) {
            link = frame_mul(frame_inverse(frame_read(&self->frames[self->base])), link);
        }
        link = self->has_tool ? frame_mul(link, frame_read(&self->tool)) : link;
        quat q = quat_canonical(link.rotation);
        double values[] = {link.position.x, link.position.y, link.position.z, q.x, q.y, q.z, q.w};
        for (size_t value = 0; value < COUNT_OF(values); value++) {
            values[value] += 0.0; /* turns -0 into 0 */
        }
        printf("%zu,", row);
        csv_write_text(stdout, ikb_rig_joint(self->loaded->rig, self->links.items[i])->link);
        csv_write_numbers(stdout, values, COUNT_OF(values));
        putchar('\n');
    }
}

static ikb_status find_link(int *joint, const ikb_rig *rig, const char *flag_name, const char *name,
                            ikb_error *error) {
    const setting value = {.kind = SETTING_TEXT, .text = name, .source = flag_name};
    return setting_link(joint, name ? &value : NULL, rig, error);
}

static ikb_status choose_links(frame_printer *self, const arguments *given, ikb_error *error) {
    const asset *loaded = self->loaded;
    text_list tips = flag_values(given, "tip");
    self->has_tool = flag_given(given, "offset");
    if (self->has_tool && tips.count == 0) {
        return FAIL(error, IKB_BAD_INPUT, "--offset needs the --tip that carries the tool");
    }
    TRY(offset_from_flag(&self->tool, flag_text(given, "offset"), loaded->metres_per_unit, error));
    TRY(find_link(&self->base, loaded->rig, "--base", flag_text(given, "base"), error));
    for (int i = 0; i < tips.count; i++) {
        int tip = 0;
        TRY(find_link(&tip, loaded->rig, "--tip", tips.items[i], error));
        APPEND(NULL, self->links, tip);
    }
    for (int i = 0; tips.count == 0 && i < ikb_rig_joint_count(loaded->rig); i++) {
        if (!loaded->implied || !loaded->implied[i]) {
            APPEND(NULL, self->links, i);
        }
    }
    return IKB_OK;
}

static ikb_status print_rest(const frame_printer *self, ikb_error *error) {
    const asset *loaded = self->loaded;
    double *pose = calloc((size_t)ikb_rig_pose_size(loaded->rig) + 1, sizeof *pose);
    if (!pose) {
        return FAIL_MEMORY(error);
    }
    ikb_pose_zero(pose, loaded->rig);
    ikb_forward_kinematics(self->frames, loaded->rig, pose);
    print_frames(0, self);
    free(pose);
    return IKB_OK;
}

static ikb_status print_table(const frame_printer *self, const arguments *given, ikb_error *error) {
    const asset *loaded = self->loaded;
    table_options options = {.columns = flag_text(given, "columns"),
                             .metres_per_unit = loaded->metres_per_unit};
    pose_table table;
    TRY(poses_read(&table, flag_text(given, "joints"), loaded->rig, TABLE_OF_JOINTS, &options,
                   error));
    size_t pose_size = (size_t)ikb_rig_pose_size(loaded->rig);
    for (size_t row = 0; row < table.count; row++) {
        ikb_forward_kinematics(self->frames, loaded->rig, table.poses + row * pose_size);
        print_frames(row, self);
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

static ikb_status print_clip(const frame_printer *self, const arguments *given, ikb_error *error) {
    const asset *loaded = self->loaded;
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
        asset_sample_frames(self->frames, loaded, index, start + row * played->frame_time);
        print_frames((size_t)row, self);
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
    frame_printer self = {loaded, NEW(NULL, ikb_transform, ikb_rig_joint_count(loaded->rig)), -1};
    ikb_status status = choose_links(&self, given, error);
    if (status == IKB_OK) {
        status = flag_given(given, "joints") ? print_table(&self, given, error)
                 : asks_for_clip(given)      ? print_clip(&self, given, error)
                                             : print_rest(&self, error);
    }
    free(self.frames);
    free(self.links.items);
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

static const flag link_flags[] = {
    {"base", "LINK", "the link whose frame the others are printed in"},
    {"tip", "LINK...", "the only links to print", .repeats = true, .greedy = true},
    {"offset", "X,Y,Z[,QX,QY,QZ,QW]", "a tool's frame on each tip, which is printed in its place"},
    {0}};

const command fk_command = {
    .name = "fk",
    .usage = "--rig FILE [--joints FILE | --frame N | --clip NAME|INDEX --time SECONDS]",
    .summary = "Print the position and rotation of every link in a pose",
    .details = "Prints CSV, row,name,x,y,z,qx,qy,qz,qw, in the file's own units and axes: from a\n"
               "robot's root link, or in a character's scene. With no pose, prints the rest pose.\n"
               "Joint values are never clamped to their limits.\n\n"
               "  ikbench fk --rig ur5.urdf --joints poses.csv\n"
               "  ikbench fk --rig ur5.urdf --joints poses.csv --tip tool0 --offset 0,0,15cm\n"
               "  ikbench fk --rig fox.glb --clip Walk --time 0.5",
    .flags = {rig_flags, pose_flags, link_flags},
    .run = run};
