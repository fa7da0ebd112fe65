/* Tells a rig file's format, and hands it to its reader. */
#include "scenarios/formats/asset.h"

#include <stdlib.h>
#include <strings.h>

#include "base/files.h"
#include "base/text_file.h"
#include "scenarios/formats/animation.h"
#include "scenarios/formats/readers.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/xml.h"
#include "solvers/core/error.h"

typedef struct file_format {
    ikb_status (*read)(asset *self, source *file, ikb_error *error);
    bool is_text;
    const char *opening; /* how such a file starts, after any blanks */
    const char *ending;  /* of its name, which counts only where no opening matches */
} file_format;

/* URDF and MJCF are told apart by the root element. */
static ikb_status xml_rig_read(asset *self, source *file, ikb_error *error) {
    bool is_mjcf = xml_root_is(file->bytes, "mujoco") || xml_root_is(file->bytes, "mujocoinclude");
    return (is_mjcf ? mjcf_read : urdf_read)(self, file, error);
}

static const file_format formats[] = {
    {gltf_read, false, GLB_OPENING, NULL}, {fbx_read, false, FBX_BINARY_OPENING, NULL},
    {fbx_read, true, "; FBX", ".fbx"},     {xml_rig_read, true, "<", ".urdf"},
    {bvh_read, true, "HIERARCHY", ".bvh"}, {gltf_read, true, "{", ".gltf"}};

bool path_ends_with(const char *path, const char *ending) {
    size_t length = strlen(path);
    return length >= strlen(ending) && strcasecmp(path + length - strlen(ending), ending) == 0;
}

static const file_format *format_by_opening(const char *start, bool is_text) {
    for (const file_format *each = formats; each < formats + COUNT_OF(formats); each++) {
        if (each->is_text == is_text &&
            strncasecmp(start, each->opening, strlen(each->opening)) == 0) {
            return each;
        }
    }
    return NULL;
}

static ikb_status find_text_format(const file_format **format, source *file, ikb_error *error) {
    TRY(text_decode(&file->bytes, &file->length, file->path, error));
    const char *start = file->bytes + strspn(file->bytes, " \t\n");
    if (!*start) {
        return FAIL(error, IKB_BAD_INPUT, "%s:1: the file is empty", file->path);
    }
    if (strncmp(start, "version https://git-lfs", strlen("version https://git-lfs")) == 0) {
        return FAIL(error, IKB_BAD_INPUT,
                    "%s:1: this is only a Git LFS pointer; fetch the file with 'git lfs pull'",
                    file->path);
    }
    *format = format_by_opening(start, true);
    for (size_t i = 0; !*format && i < COUNT_OF(formats); i++) {
        *format =
            formats[i].ending && path_ends_with(file->path, formats[i].ending) ? &formats[i] : NULL;
    }
    return *format ? IKB_OK
                   : FAIL(error, IKB_BAD_INPUT,
                          "%s:1: this is not URDF, MJCF, BVH, glTF, GLB or FBX", file->path);
}

static ikb_status load(const file_format **format, source *file, ikb_error *error) {
    TRY(bytes_read_file(&file->bytes, &file->length, file->path, error));
    *format = format_by_opening(file->bytes, false);
    return *format ? IKB_OK : find_text_format(format, file, error);
}

ikb_status source_load(source *file, ikb_error *error) {
    const file_format *format;
    return load(&format, file, error);
}

static ikb_status read_source(asset *self, source *file, ikb_error *error) {
    const file_format *format;
    TRY(load(&format, file, error));
    quat_write(self->to_y_up, format->read == xml_rig_read ? Z_UP_TO_Y_UP : QUAT_IDENTITY);
    return format->read(self, file, error);
}

ikb_status asset_read(asset **out, const char *path, const asset_options *options,
                      ikb_error *error) {
    source file = {.path = path, .options = options ? *options : (asset_options){0}};
    *out = calloc(1, sizeof **out);
    ikb_status status = *out ? read_source(*out, &file, error) : FAIL_MEMORY(error);
    free(file.bytes);
    if (status != IKB_OK) {
        asset_destroy(*out);
        *out = NULL;
    }
    return status;
}

ikb_status asset_from_rig(asset **out, ikb_rig *rig, const char *format, double metres_per_unit,
                          ikb_error *error) {
    *out = malloc(sizeof **out);
    if (!*out) {
        ikb_rig_destroy(rig);
        return FAIL_MEMORY(error);
    }
    **out = (asset){rig, format, metres_per_unit};
    quat_write((*out)->to_y_up, Z_UP_TO_Y_UP);
    return IKB_OK;
}

void asset_destroy(asset *self) {
    if (!self) {
        return;
    }
    ikb_rig_destroy(self->rig);
    animation_destroy(self->animation);
    arena_free(self->memory);
    free(self);
}
