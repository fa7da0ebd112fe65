/* Stands in for png.c in a build without the feature `meshes`. */
#include "scenarios/formats/height_map.h"

ikb_status height_map_read_png(height_map *map __attribute__((unused)),
                               arena *memory __attribute__((unused)),
                               const char *bytes __attribute__((unused)),
                               size_t length __attribute__((unused)), ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "this build of ikbench reads no PNG; save the heights raw, as .r16, or install "
                "libpng and build with -Dmeshes=enabled");
}
