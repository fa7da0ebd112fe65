#include "bench/tools/spheres/meshes.h"

ikb_status mesh_read(triangle_list *triangles __attribute__((unused)),
                     arena *memory __attribute__((unused)), const char *path, ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "%s: this build of ikbench reads no meshes; build it with -Dmeshes=enabled", path);
}
