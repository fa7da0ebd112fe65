/* Writes GLB: a node for each link, a skin so that importers make bones of them, and one clip. */
#include <stdlib.h>

#include "base/list.h"
#include "scenarios/formats/gltf.h"
#include "scenarios/formats/motion_writers.h"
#include "solvers/core/error.h"

typedef struct glb_writer {
    const baked_motion *motion;
    LIST(uint32_t) words; /* of the one buffer, each least significant byte first */
    json_t *nodes, *roots, *skins, *accessors, *channels, *samplers;
    bool failed; /* out of memory, or a name is not UTF-8 */
} glb_writer;

/* Takes over `item`. */
static void push(glb_writer *writer, json_t *array, json_t *item) {
    writer->failed = json_array_append_new(array, item) != 0 || writer->failed;
}

static void encode_word(unsigned char bytes[4], size_t word) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (unsigned char)(word >> 8 * i);
    }
}

static size_t buffer_size(const glb_writer *writer) {
    return (size_t)writer->words.count * sizeof *writer->words.items;
}

static void push_floats(glb_writer *writer, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        float single = (float)values[i];
        uint32_t bits;
        memcpy(&bits, &single, sizeof bits);
        encode_word((unsigned char *)&bits, bits);
        writer->failed = !TRY_APPEND(NULL, writer->words, bits) || writer->failed;
    }
}

/* Describes one value for each frame, which the caller pushes next. */
static json_t *make_accessor(const glb_writer *writer, const char *type) {
    return json_pack("{si sI si si ss}", "bufferView", 0, "byteOffset",
                     (json_int_t)buffer_size(writer), "componentType", GLTF_FLOAT, "count",
                     writer->motion->frame_count, "type", type);
}

/* Every sampler shares these, as accessor 0. */
static void add_times(glb_writer *writer) {
    const baked_motion *motion = writer->motion;
    json_t *times = make_accessor(writer, "SCALAR");
    float last = (float)((motion->frame_count - 1) * motion->frame_time);
    writer->failed = json_object_update_new(
                         times, json_pack("{s[f] s[f]}", "min", 0.0, "max", (double)last)) != 0;
    push(writer, writer->accessors, times);
    for (int index = 0; index < motion->frame_count; index++) {
        push_floats(writer, &(double){index * motion->frame_time}, 1);
    }
}

static void add_channel(glb_writer *writer, int joint, track_target target) {
    bool turns = target == TRACK_ROTATION;
    push(writer, writer->channels,
         json_pack("{si s{si ss}}", "sampler", (int)json_array_size(writer->samplers), "target",
                   "node", joint, "path", turns ? "rotation" : "translation"));
    push(writer, writer->samplers,
         json_pack("{si si ss}", "input", 0, "output", (int)json_array_size(writer->accessors),
                   "interpolation", "LINEAR"));
    push(writer, writer->accessors, make_accessor(writer, turns ? "VEC4" : "VEC3"));
    quat last = QUAT_IDENTITY;
    for (int index = 0; index < writer->motion->frame_count; index++) {
        frame local = baked_local(writer->motion, index, joint);
        quat q = local.rotation;
        /* Engines that blend components need neighbouring keys on the same side. */
        last = quat_dot(q, last) < 0 ? (quat){-q.x, -q.y, -q.z, -q.w} : q;
        ikb_transform key;
        frame_write(&key, (frame){local.position, last});
        push_floats(writer, turns ? key.rotation : key.position, (int)track_value_size(target));
    }
}

/* A skin's joints must share a root, so each root starts one. */
static void add_node(glb_writer *writer, json_t **skin_joints, int index) {
    const ikb_joint *joint = ikb_rig_joint(writer->motion->rig, index);
    const double *t = joint->origin.position;
    const double *q = joint->origin.rotation;
    push(writer, writer->nodes,
         json_pack("{ss s[fff] s[ffff]}", "name", joint->link, "translation", t[0], t[1], t[2],
                   "rotation", q[0], q[1], q[2], q[3]));
    if (joint->parent < 0) {
        json_t *skin = json_pack("{s[]}", "joints");
        push(writer, writer->roots, json_integer(index));
        push(writer, writer->skins, skin);
        skin_joints[index] = writer->failed ? NULL : json_object_get(skin, "joints");
    } else {
        json_t *parent = json_array_get(writer->nodes, (size_t)joint->parent);
        if (!json_object_get(parent, "children")) {
            (void)json_object_set_new(parent, "children", json_array());
        }
        push(writer, json_object_get(parent, "children"), json_integer(index));
        skin_joints[index] = skin_joints[joint->parent];
    }
    push(writer, skin_joints[index], json_integer(index));
    if (joint_translates(joint)) {
        add_channel(writer, index, TRACK_TRANSLATION);
    }
    if (joint->kind != IKB_FIXED && joint->kind != IKB_SLIDER) {
        add_channel(writer, index, TRACK_ROTATION);
    }
}

/* The document's text, to free(); NULL on failure. */
static char *describe(glb_writer *writer) {
    json_t **skin_joints = calloc((size_t)writer->motion->joint_count, sizeof(json_t *));
    add_times(writer);
    for (int i = 0; skin_joints && i < writer->motion->joint_count; i++) {
        add_node(writer, skin_joints, i);
    }
    json_int_t size = (json_int_t)buffer_size(writer);
    json_t *root = json_pack(
        "{s{ss ss} si s[{so}] so so s[{ss so so}] so s[{si sI}] s[{sI}]}", "asset", "version",
        "2.0", "generator", "ikbench", "scene", 0, "scenes", "nodes", writer->roots, "nodes",
        writer->nodes, "skins", writer->skins, "animations", "name", "motion", "channels",
        writer->channels, "samplers", writer->samplers, "accessors", writer->accessors,
        "bufferViews", "buffer", 0, "byteLength", size, "buffers", "byteLength", size);
    char *text = skin_joints && !writer->failed ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    free(skin_joints);
    return text;
}

static void write_words(FILE *out, size_t first, size_t second) {
    unsigned char bytes[8];
    encode_word(bytes, first);
    encode_word(bytes + 4, second);
    (void)fwrite(bytes, 1, sizeof bytes, out);
}

static ikb_status write_container(FILE *out, const char *text, const glb_writer *writer,
                                  ikb_error *error) {
    int padding = (int)(-strlen(text) % 4);
    size_t text_size = strlen(text) + (size_t)padding;
    size_t total = GLB_HEADER_SIZE + 2 * GLB_CHUNK_HEADER_SIZE + text_size + buffer_size(writer);
    if (total > UINT32_MAX) {
        return FAIL(error, IKB_BAD_INPUT, "the clip is larger than the 4 GiB that GLB can hold");
    }
    fputs("glTF", out);
    write_words(out, 2, total);
    write_words(out, text_size, GLB_JSON_CHUNK);
    fprintf(out, "%s%*s", text, padding, "");
    write_words(out, buffer_size(writer), GLB_BINARY_CHUNK);
    (void)fwrite(writer->words.items, 1, buffer_size(writer), out);
    return IKB_OK;
}

ikb_status glb_write(FILE *out, const baked_motion *motion, ikb_error *error) {
    glb_writer writer = {.motion = motion,
                         .nodes = json_array(),
                         .roots = json_array(),
                         .skins = json_array(),
                         .accessors = json_array(),
                         .channels = json_array(),
                         .samplers = json_array()};
    char *text = describe(&writer);
    ikb_status status = text ? write_container(out, text, &writer, error)
                             : FAIL(error, IKB_FAILED, "out of memory, or a name is not UTF-8");
    free(text);
    free(writer.words.items);
    return status;
}
