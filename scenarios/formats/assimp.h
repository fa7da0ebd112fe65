/* Imports FBX through the Assimp library, which is loaded only when a file needs it. */
#ifndef IKBENCH_FORMATS_ASSIMP_H
#define IKBENCH_FORMATS_ASSIMP_H

#include <assimp/scene.h>

#include "scenarios/formats/readers.h"

typedef ikb_status scene_visitor(void *context, const struct aiScene *scene, ikb_error *error);

/* The scene lasts for the call to `visit`. Messages do not name the file. */
ikb_status assimp_import(const source *file, scene_visitor *visit, void *context, ikb_error *error);

#endif
