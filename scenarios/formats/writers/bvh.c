/* Writes BVH. The format has no rest rotations, so each key holds a link's whole rotation in its
 * parent's frame, and every link reads back with the frame that it had. */
#include <stdio.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "scenarios/formats/forest.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/writers/keys.h"
#include "solvers/core/error.h"

static void write_vector(FILE *out, const char *before, vec3 v) {
    char x[NUMBER_TEXT_SIZE];
    char y[NUMBER_TEXT_SIZE];
    char z[NUMBER_TEXT_SIZE];
    fprintf(out, "%s%s %s %s", before, number_to_text(x, v.x), number_to_text(y, v.y),
            number_to_text(z, v.z));
}

/* To a billionth of a degree, and never -0. */
static double to_degrees(double angle) {
    return round(remainder(angle, 2 * PI) / DEGREE * 1e9) / 1e9 + 0.0;
}

/* The angles with q = Rz(a) Rx(b) Ry(c). Multiplying that out, with C = cos(b/2), S = sin(b/2):
 *     (w + x, z + y) = (C + S) (cos, sin)((a + c) / 2)
 *     (w - x, z - y) = (C - S) (cos, sin)((a - c) / 2)
 * which stays exact in gimbal lock, where one of the two has no length and no effect. */
static vec3 zxy_degrees(quat q) {
    double half_sum = atan2(q.z + q.y, q.w + q.x);
    double half_difference = atan2(q.z - q.y, q.w - q.x);
    double middle = 2 * atan2(hypot(q.w + q.x, q.z + q.y), hypot(q.w - q.x, q.z - q.y)) - PI / 2;
    return (vec3){to_degrees(half_sum + half_difference), to_degrees(middle),
                  to_degrees(half_sum - half_difference)};
}

typedef struct bvh_writer {
    FILE *out;
    const motion_keys *keys;
    int *order; /* depth first, as the format demands */
    int depth;
} bvh_writer;

static const ikb_joint *joint_in_order(const bvh_writer *writer, int place) {
    return ikb_rig_joint(writer->keys->rig, writer->order[place]);
}

static bool is_keyed(const bvh_writer *writer, int place, track_target target) {
    return writer->keys->is_keyed[writer->order[place]][target];
}

static bool is_leaf(const bvh_writer *writer, int place) {
    return place + 1 == writer->keys->joint_count ||
           joint_in_order(writer, place + 1)->parent != writer->order[place];
}

/* Whether the link is one that the reader would make of an End Site. */
static bool is_end_site(const bvh_writer *writer, int place) {
    const ikb_joint *joint = joint_in_order(writer, place);
    if (is_keyed(writer, place, TRACK_TRANSLATION) || is_keyed(writer, place, TRACK_ROTATION) ||
        !is_leaf(writer, place) || vec3_length(vec3_read(joint->origin.rotation)) > 1e-12) {
        return false;
    }
    const char *parent = ikb_rig_joint(writer->keys->rig, joint->parent)->link;
    return strncmp(joint->link, parent, strlen(parent)) == 0 &&
           strcmp(joint->link + strlen(parent), "/End") == 0;
}

static void start_line(const bvh_writer *writer, const char *text) {
    enum { DEEPEST_INDENT = 32 };
    fputc('\n', writer->out);
    for (int i = 0; i < writer->depth && i < DEEPEST_INDENT; i++) {
        fputc('\t', writer->out);
    }
    fputs(text, writer->out);
}

static void open_block(bvh_writer *writer, const char *keyword, const char *name, vec3 offset) {
    start_line(writer, keyword);
    for (; *name; name++) {
        fputc(strchr("{\r\n", *name) ? '_' : *name, writer->out);
    }
    start_line(writer, "{");
    writer->depth++;
    start_line(writer, "OFFSET");
    write_vector(writer->out, " ", offset);
}

static void close_block(bvh_writer *writer) {
    writer->depth--;
    start_line(writer, "}");
}

static void open_joint(bvh_writer *writer, int place) {
    const ikb_joint *joint = joint_in_order(writer, place);
    vec3 offset = vec3_read(joint->origin.position);
    if (is_end_site(writer, place)) {
        open_block(writer, "End Site", "", offset);
        return;
    }
    /* An OFFSET that matches the first key shows a reader that the keys replace it. */
    if (joint->parent >= 0 && is_keyed(writer, place, TRACK_TRANSLATION)) {
        offset = key_at(writer->keys, 0, writer->order[place])->translation;
    }
    open_block(writer, joint->parent < 0 ? "ROOT " : "JOINT ", joint->link, offset);
    start_line(writer, is_keyed(writer, place, TRACK_TRANSLATION)
                           ? "CHANNELS 6 Xposition Yposition Zposition"
                           : "CHANNELS 3");
    fputs(" Zrotation Xrotation Yrotation", writer->out);
    /* Importers want every branch to have an end: here, a short way on from the last bone. */
    if (is_leaf(writer, place)) {
        vec3 onward = quat_rotate(quat_inverse(quat_read(joint->origin.rotation)), offset);
        open_block(writer, "End Site", "", vec3_scale(onward, 0.25));
        close_block(writer);
    }
}

static void write_hierarchy(bvh_writer *writer) {
    const motion_keys *keys = writer->keys;
    fputs("HIERARCHY", writer->out);
    for (int place = 0; place < keys->joint_count; place++) {
        open_joint(writer, place);
        int next_parent =
            place + 1 < keys->joint_count ? joint_in_order(writer, place + 1)->parent : -1;
        for (int open = writer->order[place]; open != next_parent;) {
            close_block(writer);
            open = ikb_rig_joint(keys->rig, open)->parent;
        }
    }
}

static void write_frames(const bvh_writer *writer) {
    const motion_keys *keys = writer->keys;
    char frame_time[NUMBER_TEXT_SIZE];
    fprintf(writer->out, "\nMOTION\nFrames: %d\nFrame Time: %s", keys->frame_count,
            number_to_text(frame_time, keys->frame_time));
    for (int index = 0; index < keys->frame_count; index++) {
        for (int place = 0; place < keys->joint_count; place++) {
            placement local = *key_at(keys, index, writer->order[place]);
            if (is_keyed(writer, place, TRACK_TRANSLATION)) {
                write_vector(writer->out, place == 0 ? "\n" : " ", local.translation);
            }
            if (!is_end_site(writer, place)) {
                write_vector(writer->out, " ", zxy_degrees(local.rotation));
            }
        }
    }
    fputc('\n', writer->out);
}

ikb_status bvh_write(FILE *out, const motion_keys *keys, ikb_error *error) {
    bvh_writer writer = {out, keys, calloc((size_t)keys->joint_count, sizeof(int))};
    ikb_status status =
        writer.order ? rig_depth_first(writer.order, keys->rig, error) : FAIL_MEMORY(error);
    if (status == IKB_OK) {
        write_hierarchy(&writer);
        write_frames(&writer);
    }
    free(writer.order);
    return status;
}
