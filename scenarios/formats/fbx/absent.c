/* Stands in for this folder in a build without the feature `fbx`. */
#include "scenarios/formats/readers.h"
#include "solvers/core/error.h"

ikb_status fbx_read(asset *self __attribute__((unused)), source *file, ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "%s: this build cannot read FBX; export the file as GLB, or install zlib and "
                "build with -Dfbx=enabled",
                file->path);
}
