/* What every GLB file that is written has: a buffer, a clip, and the container. Numbers are
 * little-endian, as on every system that ikbench builds for. */
#include "scenarios/formats/writers/glb.h"

static json_t *array_in(glb_file *file, json_t *owner, const char *key) {
    if (!json_is_array(json_object_get(owner, key))) {
        glb_set(file, owner, key, json_array());
    }
    return json_object_get(owner, key);
}

int glb_push(glb_file *file, json_t *owner, const char *array, json_t *item) {
    json_t *items = array_in(file, owner, array);
    file->failed |= json_array_append_new(items, item) != 0;
    return (int)json_array_size(items) - 1;
}

void glb_set(glb_file *file, json_t *owner, const char *key, json_t *item) {
    file->failed |= json_object_set_new(owner, key, item) != 0;
}

json_t *glb_item(const glb_file *file, const char *array, int index) {
    return json_array_get(json_object_get(file->root, array), (size_t)index);
}

void glb_put_bytes(glb_file *file, const void *bytes, size_t length) {
    file->failed |= length > 0 && !TRY_APPEND_ALL(NULL, file->bytes, bytes, length);
}

size_t glb_align(glb_file *file) {
    glb_put_bytes(file, &(uint32_t){0}, -(size_t)file->bytes.count % 4);
    return (size_t)file->bytes.count;
}

void glb_put_floats(glb_file *file, const double *values, int count) {
    for (int i = 0; i < count; i++) {
        glb_put_bytes(file, &(float){(float)values[i]}, sizeof(float));
    }
}

int glb_add_view(glb_file *file, size_t start) {
    return glb_push(file, file->root, "bufferViews",
                    json_pack("{si si si}", "buffer", 0, "byteOffset", (int)start, "byteLength",
                              file->bytes.count - (int)start));
}

int glb_add_accessor(glb_file *file, size_t start, int component, const char *type, int count) {
    return glb_push(file, file->root, "accessors",
                    json_pack("{si si si ss}", "bufferView", glb_add_view(file, start),
                              "componentType", component, "count", count, "type", type));
}

void glb_embed_image(glb_file *file, json_t *image, byte_range bytes, const char *media_type) {
    size_t start = glb_align(file);
    glb_put_bytes(file, bytes.bytes, bytes.length);
    glb_set(file, image, "bufferView", json_integer(glb_add_view(file, start)));
    glb_set(file, image, "mimeType", json_string(media_type));
    (void)json_object_del(image, "uri");
}

void glb_place_node(glb_file *file, json_t *node, placement rest) {
    vec3 t = rest.translation;
    double q[4];
    quat_write(q, rest.rotation);
    for (int i = 0; i < 4; i++) { /* a validator allows no rounding past 1 */
        q[i] = fmin(fmax(q[i], -1), 1);
    }
    vec3 s = rest.scale;
    glb_set(file, node, "translation", json_pack("[fff]", t.x, t.y, t.z));
    glb_set(file, node, "rotation", json_pack("[ffff]", q[0], q[1], q[2], q[3]));
    if (s.x != 1 || s.y != 1 || s.z != 1) {
        glb_set(file, node, "scale", json_pack("[fff]", s.x, s.y, s.z));
    }
    (void)json_object_del(node, "matrix");
}

static int add_times(glb_file *file, const motion_keys *keys) {
    size_t start = glb_align(file);
    for (int f = 0; f < keys->frame_count; f++) {
        glb_put_floats(file, &(double){f * keys->frame_time}, 1);
    }
    int index = glb_add_accessor(file, start, GLTF_FLOAT, "SCALAR", keys->frame_count);
    float last = (float)((keys->frame_count - 1) * keys->frame_time);
    glb_set(file, glb_item(file, "accessors", index), "min", json_pack("[f]", 0.0));
    glb_set(file, glb_item(file, "accessors", index), "max", json_pack("[f]", (double)last));
    return index;
}

static int add_values(glb_file *file, const motion_keys *keys, int joint, track_target target) {
    size_t start = glb_align(file);
    quat last = QUAT_IDENTITY;
    for (int f = 0; f < keys->frame_count; f++) {
        const placement *key = key_at(keys, f, joint);
        quat q = key->rotation;
        /* Engines that blend components need neighbouring keys on the same side. */
        last = quat_dot(q, last) < 0 ? (quat){-q.x, -q.y, -q.z, -q.w} : q;
        double value[4];
        if (target == TRACK_ROTATION) {
            quat_write(value, quat_unit(last));
        } else {
            vec3_write(value, target == TRACK_SCALE ? key->scale : key->translation);
        }
        glb_put_floats(file, value, (int)track_value_size(target));
    }
    return glb_add_accessor(file, start, GLTF_FLOAT, target == TRACK_ROTATION ? "VEC4" : "VEC3",
                            keys->frame_count);
}

static void add_channels(glb_file *file, json_t *clip_made, const motion_keys *keys, int joint,
                         int times) {
    int node = keys->source ? keys->source->joint_nodes[joint] : joint;
    json_t *described = glb_item(file, "nodes", node);
    for (int target = 0; target < TRACK_TARGET_COUNT; target++) {
        if (!keys->is_keyed[joint][target]) {
            continue;
        }
        if (keys->source && json_object_get(described, "matrix")) { /* which no clip may move */
            glb_place_node(file, described, animation_node(keys->source, node)->rest);
        }
        int values = add_values(file, keys, joint, (track_target)target);
        int sampler = glb_push(
            file, clip_made, "samplers",
            json_pack("{si si ss}", "input", times, "output", values, "interpolation", "LINEAR"));
        glb_push(file, clip_made, "channels",
                 json_pack("{si s{si ss}}", "sampler", sampler, "target", "node", node, "path",
                           gltf_track_paths[target]));
    }
}

/* It goes first, as that is the one which viewers and importers play. */
static void add_clip(glb_file *file, const motion_keys *keys) {
    json_t *made = json_pack("{ss}", "name", keys->name);
    int times = add_times(file, keys);
    for (int joint = 0; joint < keys->joint_count; joint++) {
        add_channels(file, made, keys, joint, times);
    }
    file->failed |= json_array_insert_new(array_in(file, file->root, "animations"), 0, made) != 0;
}

static void write_words(FILE *out, size_t first, size_t second) {
    const uint32_t words[] = {(uint32_t)first, (uint32_t)second};
    (void)fwrite(words, 1, sizeof words, out);
}

static ikb_status write_container(FILE *out, const char *text, const glb_file *file,
                                  ikb_error *error) {
    int padding = (int)(-strlen(text) % 4);
    size_t text_size = strlen(text) + (size_t)padding;
    size_t buffer_size = (size_t)file->bytes.count;
    size_t total = GLB_HEADER_SIZE + 2 * GLB_CHUNK_HEADER_SIZE + text_size + buffer_size;
    if (total > UINT32_MAX) {
        return FAIL(error, IKB_BAD_INPUT, "the file is larger than the 4 GiB that GLB can hold");
    }
    fputs(GLB_OPENING, out);
    write_words(out, 2, total);
    write_words(out, text_size, GLB_JSON_CHUNK);
    fprintf(out, "%s%*s", text, padding, "");
    write_words(out, buffer_size, GLB_BINARY_CHUNK);
    (void)fwrite(file->bytes.items, 1, buffer_size, out);
    return IKB_OK;
}

ikb_status glb_finish(FILE *out, glb_file *file, const motion_keys *keys, ikb_status status,
                      ikb_error *error) {
    if (status == IKB_OK) {
        add_clip(file, keys);
        json_t *buffer = json_pack("{si}", "byteLength", (int)glb_align(file));
        file->failed |=
            json_array_insert_new(array_in(file, file->root, "buffers"), 0, buffer) != 0;
        char *text = file->failed ? NULL : json_dumps(file->root, JSON_COMPACT);
        status = text ? write_container(out, text, file, error)
                      : FAIL(error, IKB_FAILED, "out of memory, or a name is not UTF-8");
        free(text);
    }
    json_decref(file->root);
    free(file->bytes.items);
    return status;
}
