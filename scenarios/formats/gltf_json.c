/* Parses a glTF file's JSON, and checks what the file asks of its reader. */
#include <stdlib.h>

#include "base/text_file.h"
#include "scenarios/formats/gltf.h"

static ikb_status parse_text(gltf_document *document, const char *text, size_t length) {
    const size_t flags = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    json_error_t fault;
    document->root = json_loadb(text, length, flags | JSON_REJECT_DUPLICATES, &fault);
    if (!document->root && json_error_code(&fault) == json_error_duplicate_key) {
        notices_add(&document->notices, fault.line, "", "%s; the last value counts", fault.text);
        document->root = json_loadb(text, length, flags, &fault);
    }
    if (document->root) {
        return IKB_OK;
    }
    enum json_error_code code = json_error_code(&fault);
    return FAIL(document->error, IKB_BAD_INPUT, "%s:%d:%d: bad JSON: %s%s", document->scene->path,
                fault.line, fault.column, fault.text,
                code == json_error_premature_end_of_input ? "; is the file truncated?"
                : code == json_error_stack_overflow       ? "; it nests too deeply"
                                                          : "");
}

/* Writers of GLB also pad this text with NULs, and leave it in other encodings than UTF-8. */
static ikb_status parse_bytes(gltf_document *document, byte_range bytes) {
    size_t length = bytes.length;
    while (length > 0 && (bytes.bytes[length - 1] == '\0' || bytes.bytes[length - 1] == ' ')) {
        length--;
    }
    char *text = TRY_NEW(NULL, char, length + 1);
    if (!text) {
        return FAIL_MEMORY(document->error);
    }
    memcpy(text, bytes.bytes, length);
    ikb_status status = text_decode(&text, &length, document->scene->path, document->error);
    status = status == IKB_OK ? parse_text(document, text, length) : status;
    free(text);
    return status;
}

static ikb_status check_version(gltf_document *document) {
    const json_t *about = json_object_get(document->root, "asset");
    const json_t *version = json_object_get(about, "version");
    const char *least = json_string_value(json_object_get(about, "minVersion"));
    if (!version) {
        return FAIL(document->error, IKB_BAD_INPUT,
                    "%s: this JSON is not glTF: it has no asset.version", document->scene->path);
    }
    if (json_is_string(version) ? *json_string_value(version) != '2'
                                : floor(json_number_value(version)) != 2) {
        return FAIL(document->error, IKB_BAD_INPUT, "%s: asset.version: only glTF 2 is read",
                    document->scene->path);
    }
    if (least && strverscmp(least, "2.1") >= 0) {
        notices_add(&document->notices, 0, "",
                    "asset.minVersion is %.20s, but the file is read as glTF 2.0", least);
    }
    return IKB_OK;
}

/* Whether an extension is read, is refused where it matters, or cannot move a node. */
static bool extension_is_known(const char *name) {
    static const char *const starts[] = {"KHR_animation_pointer",
                                         "KHR_meshopt_compression",
                                         "EXT_meshopt_compression",
                                         "KHR_draco_mesh_compression",
                                         "KHR_mesh_quantization",
                                         "KHR_materials_",
                                         "KHR_texture_",
                                         "EXT_texture_",
                                         "MSFT_texture_",
                                         "KHR_lights_",
                                         "EXT_lights_",
                                         "KHR_techniques_webgl",
                                         "KHR_node_visibility",
                                         "KHR_xmp",
                                         "EXT_mesh_gpu_instancing"};
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        if (strncmp(name, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return strcmp(name, "VRM") == 0 || strcmp(name, "VRMC_vrm") == 0;
}

ikb_status gltf_parse(gltf_document *document, byte_range text) {
    TRY(parse_bytes(document, text));
    TRY(check_version(document));
    const json_t *required = json_object_get(document->root, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !extension_is_known(name)) {
            notices_add(&document->notices, 0, name,
                        "the file requires the extension %.80s, which is not read; poses may "
                        "differ from other tools'",
                        name);
        }
    }
    return IKB_OK;
}
