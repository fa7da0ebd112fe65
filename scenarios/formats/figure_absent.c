/* Stands in for figure_read.c in a build without the feature `meshes`. */
#include "scenarios/formats/figure.h"

ikb_status figure_read(figure *self __attribute__((unused)), arena *memory __attribute__((unused)),
                       const asset *from __attribute__((unused)), ikb_error *error) {
    return FAIL(error, IKB_UNSUPPORTED,
                "this build cannot carry them to another format; write the character's own, or "
                "install Assimp and build with -Dmeshes=enabled");
}
