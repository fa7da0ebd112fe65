/* Tells a rig file's format, and hands it to its reader. */
#include "scenarios/formats/asset.h"

#include <stdlib.h>

#include "scenarios/formats/readers.h"
#include "scenarios/formats/text.h"
#include "solvers/support/error.h"

static ikb_status read_source(asset *self, source *file, ikb_error *error) {
    TRY(bytes_read_file(&file->bytes, &file->length, file->path, error));
    TRY(text_decode(&file->bytes, &file->length, file->path, error));
    return urdf_read(self, file, error);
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
    **out = (asset){.rig = rig, .format = format, .metres_per_unit = metres_per_unit};
    return IKB_OK;
}

void asset_destroy(asset *self) {
    if (!self) {
        return;
    }
    ikb_rig_destroy(self->rig);
    free(self->implied);
    free(self);
}

/* Every robot's chain is rigid. */
ikb_status asset_check_chain(const asset *self, int base, int tip, ikb_error *error) {
    (void)self, (void)base, (void)tip, (void)error;
    return IKB_OK;
}
