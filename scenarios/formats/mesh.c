/* Reads meshes through Assimp. */
#include "scenarios/formats/mesh.h"

#include "scenarios/formats/assimp.h"

#define COORDINATE_LIMIT 1e9

static ikb_status add_faces(triangle_list *triangles, arena *memory, const struct aiMesh *mesh,
                            ikb_error *error) {
    for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces; face++) {
        if (face->mNumIndices != 3) {
            continue; /* a point or a line, which has no surface */
        }
        triangle added;
        for (int i = 0; i < 3; i++) {
            struct aiVector3D corner = mesh->mVertices[face->mIndices[i]];
            added.corners[i] = (vec3){corner.x, corner.y, corner.z};
            if (!(vec3_length(added.corners[i]) <= COORDINATE_LIMIT)) {
                return FAIL(error, IKB_BAD_INPUT, "a vertex is not finite, or is beyond %g",
                            COORDINATE_LIMIT);
            }
        }
        if (triangles->count == TRIANGLE_LIMIT) {
            return FAIL(error, IKB_BAD_INPUT, "a link or a terrain may have at most %d triangles",
                        TRIANGLE_LIMIT);
        }
        if (!TRY_APPEND(memory, *triangles, added)) {
            return FAIL_MEMORY(error);
        }
    }
    return IKB_OK;
}

ikb_status mesh_read(triangle_list *triangles, arena *memory, const char *path, ikb_error *error) {
    void *assimp;
    TRY(assimp_load(&assimp, error));
    /* A robot's mesh is in its link's frame, whichever axis a COLLADA file calls up. */
    struct aiPropertyStore *settings = CALL(assimp, aiCreatePropertyStore)();
    CALL(assimp, aiSetImportPropertyInteger)
    (settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    const struct aiScene *file = CALL(assimp, aiImportFileExWithProperties)(
        path,
        aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_PreTransformVertices,
        NULL, settings);
    CALL(assimp, aiReleasePropertyStore)(settings);
    if (!file) {
        return FAIL(error, IKB_BAD_INPUT, "%s: %s", path, CALL(assimp, aiGetErrorString)());
    }
    int before = triangles->count;
    ikb_status status = IKB_OK;
    for (unsigned i = 0; status == IKB_OK && i < file->mNumMeshes; i++) {
        status = add_faces(triangles, memory, file->mMeshes[i], error);
    }
    CALL(assimp, aiReleaseImport)(file);
    if (status == IKB_OK && triangles->count == before) {
        status = FAIL(error, IKB_BAD_INPUT, "it has no triangles");
    }
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", path);
    }
    return status;
}
