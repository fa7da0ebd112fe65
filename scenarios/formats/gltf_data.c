/* Reads the numbers of a glTF document: its buffers, their views, and accessors into those. */
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "base/files.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/companions.h"
#include "scenarios/formats/gltf.h"
#include "solvers/core/error.h"

typedef struct gltf_buffer {
    char *owned;
    byte_range range;
} gltf_buffer;

uint32_t little_endian(const unsigned char *bytes, size_t size) {
    uint32_t value = 0;
    while (size-- > 0) {
        value = value << 8 | bytes[size];
    }
    return value;
}

/* JSON does not tell 3 from 3.0. */
static bool is_count(const json_t *value) {
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number <= UINT32_MAX && number == floor(number);
}

bool gltf_is_index(const json_t *reference, const json_t *array) {
    return is_count(reference) && json_number_value(reference) < (double)json_array_size(array);
}

ikb_status gltf_index(int *index, const gltf_document *document, const json_t *reference,
                      const char *what, const char *array) {
    const json_t *items = json_object_get(document->root, array);
    if (!gltf_is_index(reference, items)) {
        return FAIL(document->error, IKB_BAD_INPUT, "%s must be the index of one of the %zu %s",
                    what, json_array_size(items), array);
    }
    *index = (int)json_number_value(reference);
    return IKB_OK;
}

json_t *gltf_item(const gltf_document *document, const char *array, int index) {
    return json_array_get(json_object_get(document->root, array), (size_t)index);
}

ikb_status gltf_within(ikb_status status, const gltf_document *document, const char *array,
                       size_t index) {
    if (status != IKB_OK) {
        error_prefix(document->error, "%s[%zu]: ", array, index);
    }
    return status;
}

/* A member with a `least` of 0 may be absent. */
static ikb_status read_count(size_t *count, const gltf_document *document, const json_t *object,
                             const char *key, size_t least) {
    const json_t *value = json_object_get(object, key);
    *count = is_count(value) ? (size_t)json_number_value(value) : 0;
    if ((value && !is_count(value)) || *count < least) {
        return FAIL(document->error, IKB_BAD_INPUT, "%s must be a whole number from %zu to %u", key,
                    least, UINT32_MAX);
    }
    return IKB_OK;
}

static ikb_status decode_data_uri(gltf_buffer *buffer, const char *uri, ikb_error *error) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    const char *at = strstr(uri, ";base64,");
    if (!at) {
        return FAIL(error, IKB_BAD_INPUT, "its data: URI is not base64");
    }
    buffer->owned = malloc(strlen(at));
    if (!buffer->owned) {
        return FAIL_MEMORY(error);
    }
    uint32_t bits = 0;
    int held = 0;
    for (at += strlen(";base64,"); *at && *at != '='; at++) {
        const char *digit = strchr(digits, *at);
        if (!digit && !strchr(" \r\n", *at)) {
            return FAIL(error, IKB_BAD_INPUT, "character %td of its data: URI is not base64",
                        at - uri);
        }
        bits = digit ? bits << 6 | (uint32_t)(digit - digits) : bits;
        held += digit ? 6 : 0;
        if (held >= 8) {
            held -= 8;
            buffer->owned[buffer->range.length++] = (char)(bits >> held & 0xFF);
        }
    }
    return IKB_OK;
}

bool gltf_is_data_uri(const char *uri) {
    return strncasecmp(uri, "data:", strlen("data:")) == 0;
}

ikb_status gltf_read_beside(char **bytes, size_t *length, gltf_document *document,
                            const char *uri) {
    if (strstr(uri, "://")) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "'%.200s' is not fetched; save the data beside the file, or export a GLB", uri);
    }
    /* Some exporters do not escape a name that has a % in it. */
    struct stat about;
    for (int attempt = 0; attempt < 2; attempt++) {
        char *path = path_beside(document->scene->path, uri, attempt == 0);
        if (!path) {
            return FAIL_MEMORY(document->error);
        }
        if (stat(path, &about) == 0 && S_ISREG(about.st_mode)) {
            ikb_status status = bytes_read_file(bytes, length, path, document->error);
            free(path);
            document->bytes_read += *length;
            return status;
        }
        free(path);
    }
    return FAIL(document->error, IKB_BAD_INPUT, "there is no file '%.200s' beside this one", uri);
}

static ikb_status load_buffer(gltf_buffer *buffer, gltf_document *document, int index) {
    const json_t *described = gltf_item(document, "buffers", index);
    const char *uri = json_string_value(json_object_get(described, "uri"));
    size_t length;
    TRY(read_count(&length, document, described, "byteLength", 1));
    if (uri) {
        TRY(gltf_is_data_uri(uri)
                ? decode_data_uri(buffer, uri, document->error)
                : gltf_read_beside(&buffer->owned, &buffer->range.length, document, uri));
        buffer->range.bytes = (const unsigned char *)buffer->owned;
    } else if (index == 0) {
        buffer->range = document->binary_chunk;
    }
    if (document->bytes_read > FILE_SIZE_LIMIT) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "the files together are larger than the limit of %d MiB",
                    FILE_SIZE_LIMIT >> 20);
    }
    if (buffer->range.length < length) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "byteLength says %zu, but its data has %zu bytes; is it truncated?", length,
                    buffer->range.length);
    }
    buffer->range.length = length;
    return IKB_OK;
}

static size_t count_of(const gltf_document *document, const char *array) {
    return json_array_size(json_object_get(document->root, array));
}

static ikb_status make_caches(gltf_document *document) {
    if (!document->accessors) {
        document->accessors = calloc(count_of(document, "accessors") + 1, sizeof(gltf_values));
        document->buffers = calloc(count_of(document, "buffers") + 1, sizeof(gltf_buffer));
    }
    return document->accessors && document->buffers ? IKB_OK : FAIL_MEMORY(document->error);
}

ikb_status gltf_read_buffer(byte_range *bytes, gltf_document *document, int index) {
    TRY(make_caches(document));
    gltf_buffer *buffer = &document->buffers[index];
    if (!buffer->range.bytes) {
        TRY(gltf_within(load_buffer(buffer, document, index), document, "buffers", (size_t)index));
    }
    *bytes = buffer->range;
    return IKB_OK;
}

/* Evenly spaced items in a buffer. */
typedef struct strided {
    byte_range range;
    size_t stride;
} strided;

json_t *gltf_compression(const json_t *item) {
    const json_t *extensions = json_object_get(item, "extensions");
    json_t *found = json_object_get(extensions, "EXT_meshopt_compression");
    return found ? found : json_object_get(extensions, "KHR_meshopt_compression");
}

bool gltf_is_placeholder(const gltf_document *document, int index) {
    const json_t *buffer = gltf_item(document, "buffers", index);
    return !json_object_get(buffer, "uri") && (index > 0 || gltf_compression(buffer));
}

static ikb_status read_view(strided *items, gltf_document *document, const json_t *view) {
    int index;
    size_t start;
    TRY(gltf_index(&index, document, json_object_get(view, "buffer"), "buffer", "buffers"));
    if (gltf_compression(view) && gltf_is_placeholder(document, index)) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "meshopt compression is not read; export the file without it, or with an "
                    "uncompressed fallback");
    }
    TRY(read_count(&start, document, view, "byteOffset", 0));
    TRY(read_count(&items->range.length, document, view, "byteLength", 1));
    TRY(read_count(&items->stride, document, view, "byteStride", 0));
    byte_range buffer;
    TRY(gltf_read_buffer(&buffer, document, index));
    if (start + items->range.length > buffer.length) {
        return FAIL(document->error, IKB_BAD_INPUT, "it ends at byte %zu of a buffer of %zu",
                    start + items->range.length, buffer.length);
    }
    items->range.bytes = buffer.bytes + start;
    return IKB_OK;
}

/* Finds the `count` items that `user` has in its bufferView. */
static ikb_status find_items(strided *items, gltf_document *document, const json_t *user,
                             size_t count, size_t item_size) {
    int index;
    size_t start;
    TRY(gltf_index(&index, document, json_object_get(user, "bufferView"), "bufferView",
                   "bufferViews"));
    TRY(read_count(&start, document, user, "byteOffset", 0));
    TRY(gltf_within(read_view(items, document, gltf_item(document, "bufferViews", index)), document,
                    "bufferViews", (size_t)index));
    items->stride = items->stride ? items->stride : item_size;
    if (items->stride < item_size || start + item_size > items->range.length ||
        count - 1 > (items->range.length - start - item_size) / items->stride) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "count says %zu, but bufferViews[%d] does not hold so many", count, index);
    }
    items->range.bytes += start;
    return IKB_OK;
}

typedef struct component {
    int code;
    unsigned size;
    bool is_signed;
} component;

static ikb_status find_component(component *found, const gltf_document *document,
                                 const json_t *user) {
    static const component components[] = {{5120, 1, true},  {5121, 1, false}, {5122, 2, true},
                                           {5123, 2, false}, {5125, 4, false}, {GLTF_FLOAT, 4}};
    for (size_t i = 0; i < COUNT_OF(components); i++) {
        *found = components[i];
        if (json_number_value(json_object_get(user, "componentType")) == found->code) {
            return IKB_OK;
        }
    }
    return FAIL(document->error, IKB_BAD_INPUT, "componentType is none that glTF has");
}

static double decode_component(const unsigned char *bytes, component type, bool normalised) {
    uint32_t bits = little_endian(bytes, type.size);
    if (type.code == GLTF_FLOAT) {
        float value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    double range = ldexp(1, 8 * (int)type.size);
    double value = type.is_signed && bits >= range / 2 ? bits - range : bits;
    return normalised ? fmax(value / ((type.is_signed ? range / 2 : range) - 1), -1) : value;
}

typedef struct accessor {
    gltf_values values;
    component type;
    bool normalised;
} accessor;

static void decode_value(const gltf_document *document, const accessor *into, size_t index,
                         const unsigned char *bytes) {
    size_t width = into->values.width;
    double *numbers = animation_numbers(document->scene, into->values.offset + index * width);
    for (size_t i = 0; i < width; i++) {
        numbers[i] = decode_component(bytes + i * into->type.size, into->type, into->normalised);
    }
}

static ikb_status apply_sparse(gltf_document *document, const accessor *into,
                               const json_t *sparse) {
    const json_t *indices = json_object_get(sparse, "indices");
    size_t count;
    component index_type;
    strided places;
    strided values;
    TRY(read_count(&count, document, sparse, "count", 1));
    TRY(find_component(&index_type, document, indices));
    TRY(find_items(&places, document, indices, count, index_type.size));
    TRY(find_items(&values, document, json_object_get(sparse, "values"), count,
                   into->values.width * into->type.size));
    for (size_t i = 0, least = 0; i < count; i++) {
        size_t index = little_endian(places.range.bytes + i * places.stride, index_type.size);
        if (index < least || index >= into->values.count) {
            return FAIL(document->error, IKB_BAD_INPUT,
                        "sparse index %zu is out of order or past the count", index);
        }
        least = index + 1;
        decode_value(document, into, index, values.range.bytes + i * values.stride);
    }
    return IKB_OK;
}

/* Accessors may overlap, or have no data at all, so a small file could ask for any memory. */
static ikb_status make_room(gltf_values *values, gltf_document *document) {
    size_t count = values->count * values->width;
    size_t allowed = KEY_EXPANSION_ALLOWANCE + KEY_EXPANSION_LIMIT * document->bytes_read;
    if ((size_t)document->scene->numbers.count + count > allowed) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "count says %zu, which expands the keys past the limit of %d numbers for each "
                    "byte of the file",
                    values->count, KEY_EXPANSION_LIMIT);
    }
    return animation_add_numbers(&values->offset, document->scene, count, document->error);
}

static ikb_status check_values(gltf_values *values, const gltf_document *document) {
    const double *numbers = animation_numbers(document->scene, values->offset);
    values->ascends = true;
    for (size_t i = 0; i < values->count * values->width; i++) {
        if (!isfinite(numbers[i])) {
            return FAIL(document->error, IKB_BAD_INPUT, "value %zu is not a finite number",
                        i / values->width);
        }
        values->ascends = values->ascends && (i == 0 || numbers[i] >= numbers[i - 1]);
    }
    return IKB_OK;
}

static ikb_status decode_accessor(gltf_values *values, gltf_document *document,
                                  const json_t *described, size_t width) {
    const char *wanted = width == 1 ? "SCALAR" : width == 3 ? "VEC3" : "VEC4";
    const char *type = json_string_value(json_object_get(described, "type"));
    if (!type || strcmp(type, wanted) != 0) {
        return FAIL(document->error, IKB_BAD_INPUT, "its type must be %s here", wanted);
    }
    if (values->width > 0) {
        return IKB_OK;
    }
    accessor made = {.values.width = width,
                     .normalised = json_is_true(json_object_get(described, "normalized"))};
    strided items = {0};
    TRY(read_count(&made.values.count, document, described, "count", 1));
    TRY(find_component(&made.type, document, described));
    if (json_object_get(described, "bufferView")) {
        TRY(find_items(&items, document, described, made.values.count, width * made.type.size));
    }
    TRY(make_room(&made.values, document));
    for (size_t i = 0; items.range.bytes && i < made.values.count; i++) {
        decode_value(document, &made, i, items.range.bytes + i * items.stride);
    }
    if (json_object_get(described, "sparse")) {
        TRY(apply_sparse(document, &made, json_object_get(described, "sparse")));
    }
    *values = made.values;
    return check_values(values, document);
}

ikb_status gltf_read_accessor(gltf_values *values, gltf_document *document, const json_t *reference,
                              const char *what, size_t width) {
    int index;
    TRY(gltf_index(&index, document, reference, what, "accessors"));
    TRY(make_caches(document));
    ikb_status status = decode_accessor(&document->accessors[index], document,
                                        gltf_item(document, "accessors", index), width);
    *values = document->accessors[index];
    return gltf_within(status, document, "accessors", (size_t)index);
}

void gltf_data_free(gltf_document *document) {
    for (size_t i = 0; document->buffers && i < count_of(document, "buffers"); i++) {
        free(document->buffers[i].owned);
    }
    free(document->buffers);
    free(document->accessors);
}
