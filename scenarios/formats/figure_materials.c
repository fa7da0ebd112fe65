#include "scenarios/formats/figure_materials.h"

#include <sys/stat.h>

#include "base/files.h"
#include "base/text_file.h"
#include "scenarios/formats/animation.h"
#include "scenarios/formats/companions.h"

/* Files from Windows have either kind of slash. */
static const char *last_part(const char *path) {
    const char *part = path + strlen(path);
    while (part > path && !strchr("/\\", part[-1])) {
        part--;
    }
    return part;
}

static void keep_image(figure_material *material, arena *memory, const char *bytes, size_t size) {
    const char *type = image_media_type(bytes, size);
    material->is_png = type && strcmp(type, "image/png") == 0;
    bool is_usable = material->is_png || (type && strcmp(type, "image/jpeg") == 0);
    char *copy = is_usable ? TRY_NEW(memory, char, size) : NULL;
    material->image = copy ? memcpy(copy, bytes, size) : NULL;
    material->image_size = size;
}

/* Assimp names an image inside the file "*INDEX", or by the path that it once had. */
static void find_embedded(figure_material *material, arena *memory, const struct aiScene *file,
                          const char *name) {
    for (unsigned i = 0; i < file->mNumTextures && !material->image; i++) {
        const struct aiTexture *each = file->mTextures[i];
        bool is_named = *name == '*'
                            ? strtoul(name + 1, NULL, 10) == i
                            : strcmp(last_part(name), last_part(each->mFilename.data)) == 0;
        if (is_named && each->mHeight == 0) { /* it is still a file, of mWidth bytes */
            keep_image(material, memory, (const char *)each->pcData, each->mWidth);
        }
    }
}

static void find_beside(figure_material *material, arena *memory, const char *owner,
                        const char *name) {
    for (int is_escaped = 0; is_escaped < 2 && !material->image; is_escaped++) {
        char *path = path_beside(owner, name, is_escaped);
        char *bytes = NULL;
        size_t size;
        struct stat about;
        if (path && stat(path, &about) == 0 && S_ISREG(about.st_mode) &&
            bytes_read_file(&bytes, &size, path, NULL) == IKB_OK) {
            keep_image(material, memory, bytes, size);
        }
        free(bytes);
        free(path);
    }
}

static const char *read_name(arena *memory, void *assimp, const struct aiMaterial *described) {
    struct aiString name = {0};
    CALL(assimp, aiGetMaterialString)(described, AI_MATKEY_NAME, &name);
    char *text = strdup(name.data);
    size_t length = strlen(name.data);
    bool is_text = text && length > 0 && text_decode(&text, &length, "", NULL) == IKB_OK;
    const char *kept = text_print(memory, "%s", is_text ? text : "material");
    free(text);
    return kept;
}

ikb_status figure_read_materials(figure *self, arena *memory, const asset *from, void *assimp,
                                 const struct aiScene *file, ikb_error *error) {
    for (unsigned i = 0; i < file->mNumMaterials; i++) {
        const struct aiMaterial *described = file->mMaterials[i];
        figure_material made = {read_name(memory, assimp, described)};
        struct aiString image;
        if (CALL(assimp, aiGetMaterialString)(described, AI_MATKEY_TEXTURE_DIFFUSE(0), &image) ==
            aiReturn_SUCCESS) {
            find_embedded(&made, memory, file, image.data);
            find_beside(&made, memory, from->animation->path, image.data);
            find_beside(&made, memory, from->animation->path, last_part(image.data));
            self->lacks_images |= !made.image;
        }
        /* In FBX an image takes the colour's place, and in glTF it is multiplied by it. */
        struct aiColor4D colour = {1, 1, 1, 1};
        if (!made.image) {
            CALL(assimp, aiGetMaterialColor)(described, AI_MATKEY_COLOR_DIFFUSE, &colour);
        }
        const float parts[] = {colour.r, colour.g, colour.b};
        for (int part = 0; part < 3; part++) {
            made.colour[part] = fminf(fmaxf(parts[part], 0), 1);
        }
        (void)TRY_APPEND(memory, self->materials, made);
    }
    return arena_status(memory, error);
}
