/* The part of figure_read() that reads materials. */
#ifndef IKBENCH_FORMATS_FIGURE_MATERIALS_H
#define IKBENCH_FORMATS_FIGURE_MATERIALS_H

#include "scenarios/formats/assimp.h"
#include "scenarios/formats/figure.h"

/* All that the scene has, in its order. */
ikb_status figure_read_materials(figure *self, arena *memory, const asset *from, void *assimp,
                                 const struct aiScene *file, ikb_error *error);

#endif
