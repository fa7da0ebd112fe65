/* Writes a glTF or GLB file again with one more clip. All that it has is kept, extensions too, and
 * its buffers and images move into the new file, which can then go anywhere. */
#include "base/warnings.h"
#include "scenarios/formats/companions.h"
#include "scenarios/formats/writers/glb.h"

/* The reader takes every number for a real one, but other programs want an index to be whole. */
/* NOLINTNEXTLINE(misc-no-recursion): no deeper than the parser went */
static json_t *with_whole_numbers(glb_file *file, json_t *value) {
    double number = json_real_value(value);
    if (json_is_real(value) && number == floor(number) && fabs(number) < 0x1p53) {
        return json_integer((json_int_t)number);
    }
    for (size_t i = 0; i < json_array_size(value); i++) {
        json_t *item = with_whole_numbers(file, json_array_get(value, i));
        file->failed |= json_array_set_new(value, i, item) != 0;
    }
    for (void *each = json_object_iter(value); each; each = json_object_iter_next(value, each)) {
        json_t *item = with_whole_numbers(file, json_object_iter_value(each));
        file->failed |= json_object_iter_set_new(value, each, item) != 0;
    }
    return json_incref(value);
}

typedef struct new_place {
    int buffer;
    size_t offset;
} new_place;

/* `user` is a view, or the extension that compresses one. */
static ikb_status move_view(glb_file *file, json_t *user, const gltf_document *document,
                            const new_place *places) {
    int index;
    TRY(gltf_index(&index, document, json_object_get(user, "buffer"), "buffer", "buffers"));
    json_int_t offset = json_integer_value(json_object_get(user, "byteOffset"));
    glb_set(file, user, "buffer", json_integer(places[index].buffer));
    glb_set(file, user, "byteOffset", json_integer(offset + (json_int_t)places[index].offset));
    return IKB_OK;
}

static ikb_status move_views(glb_file *file, const gltf_document *document,
                             const new_place *places) {
    const json_t *views = json_object_get(file->root, "bufferViews");
    for (size_t i = 0; i < json_array_size(views); i++) {
        json_t *view = json_array_get(views, i);
        json_t *compressed = gltf_compression(view);
        TRY(gltf_within(move_view(file, view, document, places), document, "bufferViews", i));
        TRY(compressed ? move_view(file, compressed, document, places) : IKB_OK);
    }
    return IKB_OK;
}

/* Buffers with no data, which stand for compressed views, follow the one that has it all. */
static ikb_status join_buffers(glb_file *file, gltf_document *document, json_t *kept,
                               new_place *places, int count) {
    for (int i = 0; i < count; i++) {
        if (gltf_is_placeholder(document, i)) {
            json_t *buffer = json_incref(gltf_item(document, "buffers", i));
            places[i].buffer = 1 + glb_push(file, kept, "buffers", buffer);
            continue;
        }
        byte_range bytes;
        TRY(gltf_read_buffer(&bytes, document, i));
        places[i].offset = glb_align(file);
        glb_put_bytes(file, bytes.bytes, bytes.length);
    }
    return move_views(file, document, places);
}

static ikb_status gather_buffers(glb_file *file, gltf_document *document) {
    int count = (int)json_array_size(json_object_get(file->root, "buffers"));
    new_place *places = TRY_NEW(NULL, new_place, count);
    json_t *kept = json_pack("{s[]}", "buffers");
    ikb_status status = places && kept ? join_buffers(file, document, kept, places, count)
                                       : FAIL_MEMORY(document->error);
    gltf_data_free(document); /* while the document still counts its old buffers */
    file->failed |= json_object_update_new(file->root, kept) != 0;
    free(places);
    return status;
}

static void gather_image(glb_file *file, gltf_document *document, json_t *image) {
    const char *uri = json_string_value(json_object_get(image, "uri"));
    if (!uri || gltf_is_data_uri(uri)) {
        return;
    }
    char *bytes = NULL;
    size_t length = 0;
    bool is_read = gltf_read_beside(&bytes, &length, document, uri) == IKB_OK;
    const char *type = is_read ? image_media_type(bytes, length) : NULL;
    if (type) {
        glb_embed_image(file, image, (byte_range){(const unsigned char *)bytes, length}, type);
    } else {
        warn_user("%s: '%.200s' is no image beside this file, so the new one only names it",
                  document->scene->path, uri);
    }
    free(bytes);
}

static ikb_status gather(glb_file *file, gltf_document *document) {
    if ((int)json_array_size(json_object_get(document->root, "nodes")) !=
        document->scene->nodes.count) {
        return FAIL(document->error, IKB_FAILED, "%s has changed since it was read",
                    document->scene->path);
    }
    file->root = with_whole_numbers(file, document->root);
    ikb_status status = gather_buffers(file, document);
    if (status != IKB_OK) {
        error_prefix(document->error, "%s: ", document->scene->path);
        return status;
    }
    const json_t *images = json_object_get(file->root, "images");
    for (size_t i = 0; i < json_array_size(images); i++) {
        gather_image(file, document, json_array_get(images, i));
    }
    return IKB_OK;
}

ikb_status glb_rewrite(FILE *out, const motion_keys *keys, ikb_error *error) {
    animation scene = *keys->source;
    source original = {.path = scene.path};
    gltf_document document = {.scene = &scene, .error = error};
    glb_file file = {0};
    ikb_status status = source_load(&original, error);
    status = status == IKB_OK ? gltf_open(&document, &original) : status;
    status = status == IKB_OK ? gather(&file, &document) : status;
    json_decref(document.root);
    arena_free(document.notices.memory); /* the reader has given them */
    free(original.bytes);
    return glb_finish(out, &file, keys, status, error);
}
