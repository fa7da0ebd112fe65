/* Stands in for mesh.c in a build without the feature `meshes`. */
#include "scenarios/formats/mesh.h"

ikb_status mesh_read(triangle_list *triangles __attribute__((unused)),
                     arena *memory __attribute__((unused)), const char *path, ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "%s: this build of ikbench reads no meshes; build it with -Dmeshes=enabled", path);
}
