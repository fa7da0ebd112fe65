/* Reads the nodes, skins and animations of glTF 2.0, as JSON or in a GLB container. */
#include "scenarios/formats/gltf.h"

#include <stdlib.h>
#include <strings.h>

#include "scenarios/formats/rotations.h"
#include "solvers/core/error.h"

typedef ikb_status item_reader(gltf_document *document, json_t *item, json_t *owner);

/* Reads each object in the array that `owner` may have under `key`. */
static ikb_status read_each(gltf_document *document, json_t *owner, const char *key,
                            item_reader *read) {
    const json_t *array = json_object_get(owner, key);
    if (array && !json_is_array(array)) {
        return FAIL(document->error, IKB_BAD_INPUT, "%s must be an array", key);
    }
    for (size_t i = 0; i < json_array_size(array); i++) {
        json_t *item = json_array_get(array, i);
        TRY(gltf_within(json_is_object(item)
                            ? read(document, item, owner)
                            : FAIL(document->error, IKB_BAD_INPUT, "it must be an object"),
                        document, key, i));
    }
    return IKB_OK;
}

static const char *text_member(const json_t *object, const char *key, const char *otherwise) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : otherwise;
}

/* Leaves `values` alone if the member is absent. */
static ikb_status read_numbers(double *values, size_t count, const gltf_document *document,
                               const json_t *object, const char *key) {
    const json_t *array = json_object_get(object, key);
    for (size_t i = 0; array && i < count; i++) {
        if (json_array_size(array) != count || !json_is_number(json_array_get(array, i))) {
            return FAIL(document->error, IKB_BAD_INPUT, "%s must be %zu numbers", key, count);
        }
        values[i] = json_number_value(json_array_get(array, i));
    }
    return IKB_OK;
}

static ikb_status read_matrix(scene_node *node, const gltf_document *document,
                              const json_t *described) {
    double m[16] = {0};
    TRY(read_numbers(m, COUNT_OF(m), document, described, "matrix"));
    if (fabs(m[3]) + fabs(m[7]) + fabs(m[11]) + fabs(m[15] - 1) > 1e-4) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "matrix is not affine; its numbers must go column by column");
    }
    scene_node_set_matrix(node, affine_read(m));
    return IKB_OK;
}

static ikb_status read_placement(placement *rest, const gltf_document *document,
                                 const json_t *described) {
    double translation[3] = {0, 0, 0};
    double rotation[4] = {0, 0, 0, 1};
    double scale[3] = {1, 1, 1};
    TRY(read_numbers(translation, 3, document, described, "translation"));
    TRY(read_numbers(rotation, 4, document, described, "rotation"));
    TRY(read_numbers(scale, 3, document, described, "scale"));
    if (!quat_is_usable(quat_read(rotation))) {
        return FAIL(document->error, IKB_BAD_INPUT, "rotation is not a unit quaternion");
    }
    *rest = (placement){vec3_read(translation), quat_unit(quat_read(rotation)), vec3_read(scale)};
    return IKB_OK;
}

static ikb_status read_node(gltf_document *document, json_t *described, json_t *root) {
    const char *name = text_member(described, "name", "");
    scene_node *node;
    TRY(animation_add_node(&node, document->scene, name, strlen(name), document->error));
    node->has_mesh = json_object_get(described, "mesh") != NULL;
    if (json_array_size(json_object_get(root, "skins")) == 0) {
        node->role = node->has_mesh ? NODE_PART : NODE_FRAME;
    }
    return json_object_get(described, "matrix") ? read_matrix(node, document, described)
                                                : read_placement(&node->rest, document, described);
}

static ikb_status adopt_children(gltf_document *document, int parent) {
    const json_t *children = json_object_get(gltf_item(document, "nodes", parent), "children");
    if (children && !json_is_array(children)) {
        return FAIL(document->error, IKB_BAD_INPUT, "children must be an array");
    }
    for (size_t i = 0; i < json_array_size(children); i++) {
        int index;
        TRY(gltf_index(&index, document, json_array_get(children, i), "a child", "nodes"));
        scene_node *child = animation_node(document->scene, index);
        if (child->parent >= 0) {
            return FAIL(document->error, IKB_BAD_INPUT,
                        "node %d is already a child of node %d; nodes form a tree, with no cycle",
                        index, child->parent);
        }
        child->parent = parent;
    }
    return IKB_OK;
}

static ikb_status read_skin(gltf_document *document, json_t *skin,
                            json_t *root __attribute__((unused))) {
    const json_t *joints = json_object_get(skin, "joints");
    if (json_array_size(joints) == 0) {
        return FAIL(document->error, IKB_BAD_INPUT, "it has no joints");
    }
    for (size_t i = 0; i < json_array_size(joints); i++) {
        int index;
        TRY(gltf_index(&index, document, json_array_get(joints, i), "a joint", "nodes"));
        animation_node(document->scene, index)->role = NODE_BONE;
    }
    return IKB_OK;
}

/* The position of `text` among three choices, or -1. */
static int choose(const char *text, const char *const choices[3]) {
    int index = 2;
    while (index >= 0 && strcmp(text, choices[index]) != 0) {
        index--;
    }
    return index;
}

static ikb_status read_sampler(track *keys, gltf_document *document, const json_t *sampler) {
    static const char *const modes[] = {
        [KEYS_LINEAR] = "LINEAR", [KEYS_STEP] = "STEP", [KEYS_CUBIC] = "CUBICSPLINE"};
    int mode = choose(text_member(sampler, "interpolation", "LINEAR"), modes);
    if (mode < 0) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "interpolation must be LINEAR, STEP or CUBICSPLINE");
    }
    gltf_values times;
    gltf_values values;
    TRY(gltf_read_accessor(&times, document, json_object_get(sampler, "input"), "input", 1));
    TRY(gltf_read_accessor(&values, document, json_object_get(sampler, "output"), "output",
                           track_value_size(keys->target)));
    if (!times.ascends) {
        return FAIL(document->error, IKB_BAD_INPUT, "its times go backwards");
    }
    size_t needed = times.count * (mode == KEYS_CUBIC ? 3 : 1);
    if (values.count != needed) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "%zu times need %zu values, but the count is %zu", times.count, needed,
                    values.count);
    }
    keys->interpolation = (interpolation)mode;
    keys->key_count = times.count;
    keys->times = times.offset;
    keys->values = values.offset;
    return IKB_OK;
}

const char *const gltf_track_paths[] = {
    [TRACK_TRANSLATION] = "translation", [TRACK_ROTATION] = "rotation", [TRACK_SCALE] = "scale"};

/* KHR_animation_pointer names a target as "/nodes/1/rotation". */
static ikb_status follow_pointer(track *keys, gltf_document *document, const char *pointer) {
    static const char start[] = "/nodes/";
    char *end = NULL;
    long node = strncmp(pointer, start, strlen(start)) == 0
                    ? strtol(pointer + strlen(start), &end, 10)
                    : -1;
    int target = node >= 0 && *end == '/' ? choose(end + 1, gltf_track_paths) : -1;
    if (target < 0) {
        notices_add(&document->notices, 0, pointer,
                    "the KHR_animation_pointer channel for '%.80s' is not read", pointer);
        return IKB_OK;
    }
    if (node >= document->scene->nodes.count) {
        return FAIL(document->error, IKB_BAD_INPUT, "its pointer '%.80s' is past the %d nodes",
                    pointer, document->scene->nodes.count);
    }
    *keys = (track){.node = (int)node, .target = (track_target)target};
    return IKB_OK;
}

/* Leaves `keys` alone for a channel that moves no node. */
static ikb_status read_target(track *keys, gltf_document *document, const json_t *target) {
    const char *path = text_member(target, "path", "");
    const json_t *pointed =
        json_object_get(json_object_get(target, "extensions"), "KHR_animation_pointer");
    if (pointed && strcmp(path, "pointer") == 0) {
        return follow_pointer(keys, document, text_member(pointed, "pointer", ""));
    }
    if (strcmp(path, "weights") == 0) {
        return IKB_OK;
    }
    if (!json_object_get(target, "node")) {
        notices_add(&document->notices, 0, path, "ignoring a '%.80s' channel that names no node",
                    path);
        return IKB_OK;
    }
    if (choose(path, gltf_track_paths) < 0) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "its path must be translation, rotation, scale or weights, not '%.80s'", path);
    }
    keys->target = (track_target)choose(path, gltf_track_paths);
    return gltf_index(&keys->node, document, json_object_get(target, "node"), "node", "nodes");
}

static ikb_status read_channel(gltf_document *document, json_t *channel, json_t *described) {
    track keys = {.node = -1};
    TRY(read_target(&keys, document, json_object_get(channel, "target")));
    if (keys.node < 0) {
        return IKB_OK;
    }
    const json_t *samplers = json_object_get(described, "samplers");
    const json_t *reference = json_object_get(channel, "sampler");
    if (!gltf_is_index(reference, samplers)) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "sampler must be the index of one of the %zu samplers",
                    json_array_size(samplers));
    }
    size_t index = (size_t)json_number_value(reference);
    TRY(gltf_within(read_sampler(&keys, document, json_array_get(samplers, index)), document,
                    "samplers", index));
    return animation_add_track(document->scene, keys, document->error);
}

static ikb_status read_animation(gltf_document *document, json_t *described,
                                 json_t *root __attribute__((unused))) {
    TRY(read_each(document, described, "channels", read_channel));
    return animation_end_clip(document->scene, text_member(described, "name", ""), 0,
                              document->error);
}

static ikb_status read_scene(gltf_document *document) {
    TRY(read_each(document, document->root, "nodes", read_node));
    for (size_t i = 0; i < (size_t)document->scene->nodes.count; i++) {
        TRY(gltf_within(adopt_children(document, (int)i), document, "nodes", i));
    }
    TRY(read_each(document, document->root, "skins", read_skin));
    TRY(vrm_read_bones(document));
    return read_each(document, document->root, "animations", read_animation);
}

/* Finds the first chunk of a type; an absent one is empty. */
static ikb_status find_chunk(byte_range *chunk, const source *file, size_t length, uint32_t type,
                             ikb_error *error) {
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    *chunk = (byte_range){bytes, 0};
    for (size_t at = GLB_HEADER_SIZE; at + GLB_CHUNK_HEADER_SIZE <= length;) {
        size_t start = at + GLB_CHUNK_HEADER_SIZE;
        size_t size = little_endian(bytes + at, 4);
        if (size > length - start) {
            return FAIL(error, IKB_BAD_INPUT,
                        "%s: byte %zu: a chunk says that it has %zu bytes, but %zu remain",
                        file->path, at, size, length - start);
        }
        if (little_endian(bytes + at + 4, 4) == type) {
            *chunk = (byte_range){bytes + start, size};
            break;
        }
        at = start + size;
    }
    return IKB_OK;
}

static ikb_status open_container(gltf_document *document, const source *file) {
    ikb_error *error = document->error;
    const unsigned char *bytes = (const unsigned char *)file->bytes;
    size_t length = file->length < GLB_HEADER_SIZE ? GLB_HEADER_SIZE : little_endian(bytes + 8, 4);
    if (length > file->length) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s: byte %zu: the file ends, but should have %zu bytes; is it truncated?",
                    file->path, file->length, length);
    }
    if (little_endian(bytes + 4, 4) != 2) {
        return FAIL(error, IKB_BAD_INPUT, "%s: byte 4: only version 2 of GLB is read, not %u",
                    file->path, little_endian(bytes + 4, 4));
    }
    byte_range text;
    TRY(find_chunk(&text, file, length, GLB_JSON_CHUNK, error));
    TRY(find_chunk(&document->binary_chunk, file, length, GLB_BINARY_CHUNK, error));
    /* The padding should be spaces, but some exporters write zeros. */
    while (text.length > 0 && text.bytes[text.length - 1] == '\0') {
        text.length--;
    }
    if (text.length >= 3 && memcmp(text.bytes, "\xEF\xBB\xBF", 3) == 0) {
        text = (byte_range){text.bytes + 3, text.length - 3};
    }
    return gltf_parse(document, text);
}

ikb_status gltf_open(gltf_document *document, const source *file) {
    document->bytes_read = file->length;
    return strncasecmp(file->bytes, GLB_OPENING, strlen(GLB_OPENING)) == 0
               ? open_container(document, file)
               : gltf_parse(document,
                            (byte_range){(const unsigned char *)file->bytes, file->length});
}

ikb_status gltf_read(asset *self, source *file, ikb_error *error) {
    self->format = "gltf";
    self->metres_per_unit = 1;
    TRY(animation_create(self, file->path, error));
    gltf_document document = {.scene = self->animation, .error = error};
    ikb_status status = gltf_open(&document, file);
    if (status == IKB_OK && (status = read_scene(&document)) != IKB_OK) {
        error_prefix(error, "%s: ", file->path);
    }
    gltf_data_free(&document);
    json_decref(document.root);
    TRY(notices_finish(&document.notices, file->path, status, error));
    return skeleton_build(self, error);
}
