/* Assimp is loaded only when a mesh is read: it would slow every start of ikbench. */
#ifndef IKBENCH_FORMATS_ASSIMP_H
#define IKBENCH_FORMATS_ASSIMP_H

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <dlfcn.h>

#include "scenarios/formats/assimp_library.h"
#include "solvers/core/error.h"

#define CALL(library, function) ((__typeof__(&(function)))dlsym(library, #function))

static inline ikb_status assimp_load(void **library, ikb_error *error) {
    *library = dlopen(ASSIMP_LIBRARY, RTLD_NOW | RTLD_LOCAL);
    return *library ? IKB_OK
                    : FAIL(error, IKB_UNSUPPORTED, "reading meshes needs Assimp: %s", dlerror());
}

#endif
