/* Reads the skeleton and clips of an FBX file from Assimp's scene.
 *
 * An FBX node has up to eleven transforms: pivots, offsets, pre- and post-rotations. Asked to keep
 * them, Assimp puts a helper node above the named one for each, which gives an exact rest pose.
 * Its clips then come in two kinds. A node with pivots has keys on its helpers, which are right.
 * Any other has its whole transform keyed on the named node, although the helpers stay: those
 * must be cancelled for the clip. (Asked not to keep them, it still keys the absent helpers.) */
#include <stdlib.h>

#include "base/text_file.h"
#include "base/warnings.h"
#include "scenarios/formats/animation.h"
#include "scenarios/formats/assimp.h"
#include "scenarios/formats/name_index.h"
#include "solvers/core/error.h"

#define HELPER_MARK "_$AssimpFbx$_"

typedef struct fbx_reader {
    asset *asset;
    animation *scene;
    LIST(const struct aiNode *) sources; /* per node */
    named *names;
    track at_origin[TRACK_SCALE + 1]; /* one key each, of no translation, rotation or scale */
    ikb_error *error;
} fbx_reader;

/* The value under `key` if it has this type, or NULL. */
static const void *find_metadata(const struct aiMetadata *data, const char *key,
                                 aiMetadataType type) {
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        if (strcmp(data->mKeys[i].data, key) == 0 && data->mValues[i].mType == type) {
            return data->mValues[i].mData;
        }
    }
    return NULL;
}

static node_role guess_role(const struct aiNode *node) {
    const bool *is_null = find_metadata(node->mMetaData, "IsNull", AI_BOOL);
    bool stands_alone = node->mNumChildren == 0 && !node->mParent->mParent;
    if (strstr(node->mName.data, HELPER_MARK)) {
        return NODE_HELPER;
    }
    return node->mNumMeshes > 0 || (is_null && *is_null) || stands_alone ? NODE_OTHER : NODE_BONE;
}

/* Older exporters write names in Windows-1252. */
static ikb_status decode_name(char **name, animation *scene, const struct aiString *written,
                              ikb_error *error) {
    size_t length = strlen(written->data);
    char *text = strdup(written->data);
    ikb_status status = text ? text_decode(&text, &length, "a name", error) : FAIL_MEMORY(error);
    *name = status == IKB_OK ? text_print(&scene->memory, "%s", text) : NULL;
    free(text);
    return status == IKB_OK ? arena_status(&scene->memory, error) : status;
}

static ikb_status add_children(fbx_reader *reader, const struct aiNode *parent, int parent_index) {
    for (unsigned i = 0; i < parent->mNumChildren; i++) {
        const struct aiNode *child = parent->mChildren[i];
        const struct aiMatrix4x4 *m = &child->mTransformation;
        scene_node *node;
        TRY(animation_add_node(&node, reader->scene, "", 0, reader->error));
        TRY(decode_name(&node->name, reader->scene, &child->mName, reader->error));
        node->parent = parent_index;
        node->role = guess_role(child);
        /* A geometric transform moves the node's mesh alone. */
        if (!strstr(node->name, HELPER_MARK "Geometric")) {
            scene_node_set_matrix(
                node,
                (affine){{{m->a1, m->b1, m->c1}, {m->a2, m->b2, m->c2}, {m->a3, m->b3, m->c3}},
                         {m->a4, m->b4, m->c4}});
        }
        if (!TRY_APPEND(NULL, reader->sources, child)) {
            return FAIL_MEMORY(reader->error);
        }
    }
    return IKB_OK;
}

/* Assimp's own root is left out: newer versions use it to convert the file's axes. */
static ikb_status read_nodes(fbx_reader *reader, const struct aiNode *root) {
    TRY(add_children(reader, root, -1));
    for (int i = 0; i < reader->sources.count; i++) {
        TRY(add_children(reader, reader->sources.items[i], i));
    }
    reader->names = TRY_NEW(NULL, named, reader->sources.count);
    if (!reader->names) {
        return FAIL_MEMORY(reader->error);
    }
    for (int i = 0; i < reader->sources.count; i++) {
        reader->names[i] = (named){reader->sources.items[i]->mName.data, i};
    }
    names_sort(reader->names, (size_t)reader->sources.count);
    return IKB_OK;
}

/* Of nodes with one name, a bone is preferred. Gives -1 for none. */
static int find_node(const fbx_reader *reader, const struct aiString *name) {
    const named *first = names_find(reader->names, (size_t)reader->sources.count, name->data);
    const named *end = reader->names + reader->sources.count;
    for (const named *each = first; each && each < end && !strcmp(each->name, name->data); each++) {
        if (animation_node(reader->scene, each->index)->role == NODE_BONE) {
            return each->index;
        }
    }
    return first ? first->index : -1;
}

static void set_role(const fbx_reader *reader, const struct aiString *name, node_role role) {
    int index = find_node(reader, name);
    if (index >= 0) {
        animation_node(reader->scene, index)->role = role;
    }
}

/* Assimp does not say which nodes are limbs, only which are something else. */
static void settle_roles(const fbx_reader *reader, const struct aiScene *imported) {
    for (unsigned i = 0; i < imported->mNumCameras; i++) {
        set_role(reader, &imported->mCameras[i]->mName, NODE_OTHER);
    }
    for (unsigned i = 0; i < imported->mNumLights; i++) {
        set_role(reader, &imported->mLights[i]->mName, NODE_OTHER);
    }
    for (unsigned i = 0; i < imported->mNumMeshes; i++) {
        for (unsigned bone = 0; bone < imported->mMeshes[i]->mNumBones; bone++) {
            set_role(reader, &imported->mMeshes[i]->mBones[bone]->mName, NODE_BONE);
        }
    }
    bool has_bones = false;
    for (int i = 0; i < reader->sources.count; i++) {
        has_bones = has_bones || animation_node(reader->scene, i)->role == NODE_BONE;
    }
    for (int i = 0; !has_bones && i < reader->sources.count; i++) {
        scene_node *node = animation_node(reader->scene, i);
        node->role = node->role == NODE_HELPER ? NODE_HELPER : NODE_FRAME;
    }
}

static ikb_status add_origin_keys(fbx_reader *reader) {
    static const double numbers[] = {0, 0, 0, 1, 1, 1};
    size_t offset;
    TRY(animation_add_numbers(&offset, reader->scene, COUNT_OF(numbers), reader->error));
    memcpy(animation_numbers(reader->scene, offset), numbers, sizeof numbers);
    for (track_target target = TRACK_TRANSLATION; target <= TRACK_SCALE; target++) {
        reader->at_origin[target] = (track){.target = target,
                                            .key_count = 1,
                                            .times = offset,
                                            .values = offset + (target == TRACK_SCALE ? 3 : 0)};
    }
    return IKB_OK;
}

/* Holds a node's helpers at the origin for this clip. Gives in `mend` what its rotation keys must
 * be multiplied by: they end in the post-rotation, where FBX has the inverse, as the helper does.
 */
static ikb_status cancel_helpers(quat *mend, fbx_reader *reader, const scene_node *node) {
    size_t length = strlen(node->name);
    for (int index = node->parent; index >= 0;) {
        const scene_node *helper = animation_node(reader->scene, index);
        if (helper->role != NODE_HELPER || strncmp(helper->name, node->name, length) != 0 ||
            strstr(helper->name, HELPER_MARK) != helper->name + length) {
            break;
        }
        if (strstr(helper->name, HELPER_MARK "PostRotation")) {
            *mend = quat_mul(helper->rest.rotation, helper->rest.rotation);
        }
        for (size_t i = 0; i < COUNT_OF(reader->at_origin); i++) {
            reader->at_origin[i].node = index;
            TRY(animation_add_track(reader->scene, reader->at_origin[i], reader->error));
        }
        index = helper->parent;
    }
    return IKB_OK;
}

/* Gives the key's time, in ticks. */
static double read_key(double *value, const struct aiNodeAnim *channel, track_target target,
                       size_t index, quat mend) {
    if (target == TRACK_ROTATION) {
        struct aiQuatKey key = channel->mRotationKeys[index];
        quat_write(value,
                   quat_mul((quat){key.mValue.x, key.mValue.y, key.mValue.z, key.mValue.w}, mend));
        return key.mTime;
    }
    struct aiVectorKey key =
        (target == TRACK_SCALE ? channel->mScalingKeys : channel->mPositionKeys)[index];
    vec3_write(value, (vec3){key.mValue.x, key.mValue.y, key.mValue.z});
    return key.mTime;
}

static ikb_status read_track(fbx_reader *reader, track keys, const struct aiNodeAnim *channel,
                             quat mend, double tick) {
    size_t size = track_value_size(keys.target);
    TRY(animation_add_numbers(&keys.times, reader->scene, keys.key_count, reader->error));
    TRY(animation_add_numbers(&keys.values, reader->scene, keys.key_count * size, reader->error));
    double *times = animation_numbers(reader->scene, keys.times);
    for (size_t i = 0; i < keys.key_count; i++) {
        double *value = animation_numbers(reader->scene, keys.values + i * size);
        times[i] = read_key(value, channel, keys.target, i, mend) * tick;
        if (!isfinite(times[i] + value[0] + value[1] + value[2]) ||
            (i > 0 && times[i] < times[i - 1])) {
            return FAIL(reader->error, IKB_BAD_INPUT,
                        "key %zu of '%s' is not finite, or is out of order", i,
                        channel->mNodeName.data);
        }
    }
    return keys.key_count > 0 ? animation_add_track(reader->scene, keys, reader->error) : IKB_OK;
}

static ikb_status read_channel(fbx_reader *reader, const struct aiNodeAnim *channel, double tick) {
    int node = find_node(reader, &channel->mNodeName);
    if (node < 0) {
        warn_user("%s: ignoring the keys of '%s', which is not in the scene", reader->scene->path,
                  channel->mNodeName.data);
        return IKB_OK;
    }
    const unsigned counts[] = {[TRACK_TRANSLATION] = channel->mNumPositionKeys,
                               [TRACK_ROTATION] = channel->mNumRotationKeys,
                               [TRACK_SCALE] = channel->mNumScalingKeys};
    quat mend = QUAT_IDENTITY;
    TRY(cancel_helpers(&mend, reader, animation_node(reader->scene, node)));
    for (track_target target = TRACK_TRANSLATION; target <= TRACK_SCALE; target++) {
        track keys = {.node = node, .target = target, .key_count = counts[target]};
        TRY(read_track(reader, keys, channel, mend, tick));
    }
    return IKB_OK;
}

/* A tick is a frame, or a second where the file states no frame rate. */
static ikb_status read_clip(fbx_reader *reader, const struct aiAnimation *imported) {
    double tick = imported->mTicksPerSecond > 0 ? 1 / imported->mTicksPerSecond : 1;
    for (unsigned i = 0; i < imported->mNumChannels; i++) {
        TRY(read_channel(reader, imported->mChannels[i], tick));
    }
    char *name;
    TRY(decode_name(&name, reader->scene, &imported->mName, reader->error));
    return animation_end_clip(reader->scene, name, tick < 1 ? tick : 0, reader->error);
}

static ikb_status read_scene(void *context, const struct aiScene *imported, ikb_error *error) {
    fbx_reader *reader = context;
    if (!imported->mRootNode) {
        return FAIL(error, IKB_BAD_INPUT, "the file has no nodes");
    }
    const float *centimetres = find_metadata(imported->mMetaData, "UnitScaleFactor", AI_FLOAT);
    if (centimetres && *centimetres > 0 && isfinite(*centimetres)) {
        reader->asset->metres_per_unit = round(*centimetres * 1e6) / 1e8; /* drops float rounding */
    }
    TRY(read_nodes(reader, imported->mRootNode));
    settle_roles(reader, imported);
    TRY(add_origin_keys(reader));
    for (unsigned i = 0; i < imported->mNumAnimations; i++) {
        TRY(read_clip(reader, imported->mAnimations[i]));
    }
    return IKB_OK;
}

ikb_status fbx_read(asset *self, source *file, ikb_error *error) {
    self->format = "fbx";
    TRY(animation_create(self, file->path, error));
    fbx_reader reader = {.asset = self, .scene = self->animation, .error = error};
    ikb_status status = assimp_import(file, read_scene, &reader, error);
    free(reader.sources.items);
    free(reader.names);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", file->path);
        return status;
    }
    return skeleton_build(self, error);
}
