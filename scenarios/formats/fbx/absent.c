/* Stands in for this folder in a build without the feature `fbx`. */
#include "scenarios/formats/readers.h"
#include "scenarios/formats/writers/keys.h"
#include "solvers/core/error.h"

ikb_status fbx_read(asset *self __attribute__((unused)), source *file, ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "%s: this build cannot read FBX; export the file as GLB, or install zlib and "
                "build with -Dfbx=enabled",
                file->path);
}

ikb_status fbx_write(FILE *out __attribute__((unused)),
                     const motion_keys *keys __attribute__((unused)), ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "this build cannot write FBX; write GLB, or install zlib and build with "
                "-Dfbx=enabled");
}

ikb_status fbx_rewrite(FILE *out, const motion_keys *keys, ikb_error *error) {
    return fbx_write(out, keys, error);
}
