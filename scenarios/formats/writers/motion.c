/* Turns the frames of links into the keys of nodes, and hands those to a format's writer. */
#include "scenarios/formats/writers/motion.h"

#include "base/output_file.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/readers.h"
#include "scenarios/formats/writers/keys.h"

ikb_status motion_find_format(motion_format *format, const char *path, ikb_error *error) {
    static const char *const endings[] = {
        [FORMAT_BVH] = ".bvh", [FORMAT_GLB] = ".glb", [FORMAT_FBX] = ".fbx"};
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        *format = (motion_format)i;
        if (path_ends_with(path, endings[i])) {
            return IKB_OK;
        }
    }
    return FAIL(error, IKB_BAD_INPUT, "%s: the name must end in .fbx, .bvh or .glb", path);
}

static placement unscaled(frame place) {
    return (placement){place.position, place.rotation, {1, 1, 1}};
}

static ikb_status fit_frame(const motion_keys *keys, int index, const frame *links,
                            motion_source from, ikb_error *error) {
    placement *values = key_at(keys, index, 0);
    for (int i = 0; i < keys->joint_count; i++) {
        const ikb_joint *joint = ikb_rig_joint(keys->rig, i);
        if (!isfinite(vec3_length(links[i].position) + links[i].rotation.w)) {
            return FAIL(error, IKB_BAD_INPUT, "frame %d: joint '%s' is not finite", index,
                        joint->name);
        }
        frame parent = joint->parent < 0 ? FRAME_IDENTITY : links[joint->parent];
        values[i] = unscaled(frame_mul(frame_inverse(parent), links[i]));
    }
    double seconds = from.times ? from.times[index] : 0;
    return !keys->source || animation_fit(values, keys->source, links, from.clip_index, seconds)
               ? IKB_OK
               : FAIL_MEMORY(error);
}

/* Smaller changes are lost in the single precision of a file's own numbers. */
static bool differs(vec3 value, vec3 rest) {
    return vec3_length(vec3_sub(value, rest)) > 1e-6 * vec3_length(rest) + 1e-10;
}

/* Importers expect keys on a root and on whatever may move, even if it keeps still. */
static void choose_keys(const motion_keys *keys, int index) {
    const ikb_joint *joint = ikb_rig_joint(keys->rig, index);
    const animation *scene = keys->source;
    placement rest = scene ? animation_node(scene, scene->joint_nodes[index])->rest
                           : unscaled(frame_read(&joint->origin));
    bool *is_keyed = keys->is_keyed[index];
    is_keyed[TRACK_TRANSLATION] =
        joint->parent < 0 || joint->kind == IKB_SLIDER || joint->kind == IKB_FLOATING;
    is_keyed[TRACK_ROTATION] = joint->kind != IKB_FIXED && joint->kind != IKB_SLIDER;
    for (int f = 0; f < keys->frame_count; f++) {
        const placement *key = key_at(keys, f, index);
        quat turn = quat_mul(quat_inverse(rest.rotation), key->rotation);
        is_keyed[TRACK_TRANSLATION] |= differs(key->translation, rest.translation);
        is_keyed[TRACK_ROTATION] |= vec3_length(quat_vector(turn)) > 1e-6;
        is_keyed[TRACK_SCALE] |= differs(key->scale, rest.scale);
    }
}

static ikb_status make_keys(motion_keys *keys, arena *memory, const motion *moves,
                            motion_source from, ikb_error *error) {
    if (moves->frame_count < 1 || moves->frame_count > FRAME_LIMIT || !(moves->frame_time > 0) ||
        isinf(moves->frame_time)) {
        return FAIL(error, IKB_BAD_INPUT, "a clip needs 1 to %d frames, a positive time apart",
                    FRAME_LIMIT);
    }
    size_t count = (size_t)keys->joint_count;
    keys->values = TRY_NEW(memory, placement, (size_t)keys->frame_count * count);
    keys->is_keyed = memory_take(memory, count, sizeof *keys->is_keyed);
    TRY(arena_status(memory, error));
    for (int f = 0; f < keys->frame_count; f++) {
        TRY(fit_frame(keys, f, moves->links + (size_t)f * count, from, error));
    }
    for (int i = 0; i < keys->joint_count; i++) {
        choose_keys(keys, i);
    }
    return IKB_OK;
}

static ikb_status save(const char *path, motion_writer *write_format, const motion *moves,
                       const figure *meshes, motion_source from, ikb_error *error) {
    output_file file;
    TRY(output_open(&file, path, error));
    arena memory = {0};
    motion_keys keys = {moves->name,
                        moves->rig,
                        ikb_rig_joint_count(moves->rig),
                        moves->frame_count,
                        moves->frame_time,
                        .meshes = meshes,
                        .source = from.file ? from.file->animation : NULL};
    ikb_status status = make_keys(&keys, &memory, moves, from, error);
    status = status == IKB_OK ? write_format(file.out, &keys, error) : status;
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", path);
    }
    arena_free(memory);
    return output_close(&file, status, error);
}

ikb_status motion_write(const char *path, const motion *moves, const figure *meshes,
                        ikb_error *error) {
    static motion_writer *const writers[] = {
        [FORMAT_BVH] = bvh_write, [FORMAT_GLB] = glb_write, [FORMAT_FBX] = fbx_write};
    motion_format format;
    TRY(motion_find_format(&format, path, error));
    return save(path, writers[format], moves, meshes, (motion_source){0}, error);
}

ikb_status motion_add(const char *path, const motion *moves, motion_source from, ikb_error *error) {
    bool is_fbx = strcmp(from.file->format, "fbx") == 0;
    return save(path, is_fbx ? fbx_rewrite : glb_rewrite, moves, NULL, from, error);
}
