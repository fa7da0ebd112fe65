/* Assimp is opened at run time, because linking it would slow the start of every worker. */
#include "scenarios/formats/assimp.h"

#include <assimp/cimport.h>
#include <assimp/config.h>
#include <dlfcn.h>
#include <strings.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/process.h"
#include "scenarios/formats/assimp_library.h"
#include "solvers/core/error.h"

#define ASSIMP_FUNCTIONS(X)                                                                        \
    X(aiCreatePropertyStore)                                                                       \
    X(aiSetImportPropertyInteger)                                                                  \
    X(aiReleasePropertyStore)                                                                      \
    X(aiImportFileFromMemoryWithProperties)                                                        \
    X(aiGetErrorString)                                                                            \
    X(aiReleaseImport)

typedef struct assimp {
#define DECLARE(name) __typeof__(name) *(name);
    ASSIMP_FUNCTIONS(DECLARE)
} assimp;

static ikb_status load_library(assimp *library, ikb_error *error) {
    void *handle = dlopen(ASSIMP_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool found = handle;
#define LOOK_UP(name)                                                                              \
    library->name = found ? (__typeof__(name) *)dlsym(handle, #name) : NULL;                       \
    found = library->name;
    ASSIMP_FUNCTIONS(LOOK_UP)
    return found ? IKB_OK
                 : FAIL(error, IKB_FAILED, "reading FBX needs the Assimp library: %s", dlerror());
}

static const struct aiScene *import(const assimp *library, const source *file) {
    struct aiPropertyStore *settings = library->aiCreatePropertyStore();
    library->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, 1);
    library->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_MATERIALS, 0);
    library->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    library->aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    const struct aiScene *scene = library->aiImportFileFromMemoryWithProperties(
        file->bytes, (unsigned)file->length, 0, "fbx", settings);
    library->aiReleasePropertyStore(settings);
    return scene;
}

typedef struct trial_import {
    const assimp *library;
    const source *file;
} trial_import;

/* Leaves the complaint empty if the file imports. */
static void import_silently(void *shared, const void *context) {
    ikb_error *complaint = shared;
    const trial_import *trial = context;
    rlim_t seconds = 20 + (trial->file->length >> 19);
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){seconds, seconds});
    (void)close(STDOUT_FILENO);
    (void)close(STDERR_FILENO);
    if (import(trial->library, trial->file)) {
        complaint->message[0] = '\0';
    } else {
        error_set(complaint, "bad or truncated FBX: %s", trial->library->aiGetErrorString());
    }
}

/* Assimp recurses without bound on cycles and deep nesting, and leaks when it refuses a file, so a
 * child process tries first. */
static ikb_status try_in_child(const assimp *library, const source *file, ikb_error *error) {
    ikb_error complaint = {
        "Assimp crashed or hung on this file; it may be damaged, nest too deeply "
        "or have a cycle of nodes"};
    int ending;
    int failure = process_isolate(&ending, import_silently, &complaint, sizeof complaint,
                                  &(trial_import){library, file});
    if (failure) {
        return FAIL(error, IKB_FAILED, "cannot start a process: %s", strerror(failure));
    }
    return *complaint.message ? FAIL(error, IKB_BAD_INPUT, "%s", complaint.message) : IKB_OK;
}

/* `name` is in a line such as: P: "Lcl Rotation", "Lcl Rotation", "", "A",0,nan,0 */
static bool text_property_is_finite(const char **next, const char *name) {
    *next = strchrnul(name, '\n');
    const char *values = memrchr(name, '"', (size_t)(*next - name));
    return !values || values + strcspn(values, "nN#\n") == *next;
}

/* `name` is the first of four strings, each an S, a length and its bytes. A D and a double follow
 * for each value. Numbers are little-endian, as on every system that ikbench builds for. */
static bool binary_property_is_finite(const char **next, const char *name, const char *end) {
    const char *at = name - 1 - sizeof(uint32_t);
    uint32_t length;
    double value;
    *next = name + 1;
    for (int i = 0; i < 4 && end - at > (ptrdiff_t)sizeof length && *at == 'S'; i++) {
        memcpy(&length, at + 1, sizeof length);
        at += 1 + sizeof length;
        at += length < (size_t)(end - at) ? length : (size_t)(end - at);
    }
    for (int i = 0; i < 3 && end - at > (ptrdiff_t)sizeof value && *at == 'D'; i++) {
        memcpy(&value, at + 1, sizeof value);
        at += 1 + sizeof value;
        if (!isfinite(value)) {
            return false;
        }
    }
    return true;
}

/* Assimp takes a transform with a NaN in it for none at all, so the file itself is searched. */
static ikb_status refuse_non_finite(const source *file, ikb_error *error) {
    static const char *const names[] = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling",
                                        "PreRotation",     "PostRotation", "RotationPivot",
                                        "RotationOffset",  "ScalingPivot", "ScalingOffset"};
    bool binary = strncasecmp(file->bytes, FBX_BINARY_OPENING, strlen(FBX_BINARY_OPENING)) == 0;
    const char *end = file->bytes + file->length;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *name;
        for (const char *next = file->bytes;
             (name = memmem(next, (size_t)(end - next), names[i], strlen(names[i])));) {
            if (!(binary ? binary_property_is_finite(&next, name, end)
                         : text_property_is_finite(&next, name))) {
                return FAIL(error, IKB_BAD_INPUT, "byte %td: a node's %s is not finite",
                            name - file->bytes, names[i]);
            }
        }
    }
    return IKB_OK;
}

ikb_status assimp_import(const source *file, scene_visitor *visit, void *context,
                         ikb_error *error) {
    assimp library;
    TRY(refuse_non_finite(file, error));
    TRY(load_library(&library, error));
    TRY(try_in_child(&library, file, error));
    const struct aiScene *scene = import(&library, file);
    if (!scene) {
        return FAIL(error, IKB_FAILED, "Assimp failed: %s", library.aiGetErrorString());
    }
    ikb_status status = visit(context, scene, error);
    library.aiReleaseImport(scene);
    return status;
}
