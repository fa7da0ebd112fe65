/* Reads which node is which part of a body from a VRM avatar, which is glTF with an extension. */
#include "base/warnings.h"
#include "scenarios/formats/gltf.h"
#include "solvers/core/error.h"

static void map_bone(const gltf_document *document, const char *part, const json_t *entry) {
    animation *scene = document->scene;
    const json_t *reference = json_object_get(entry, "node");
    /* Exporters of VRM 0.x write -1 for a part that the avatar lacks. */
    if (!part || json_number_value(reference) == -1) {
        return;
    }
    if (!gltf_is_index(reference, json_object_get(document->root, "nodes"))) {
        warn_user("%s: ignoring the VRM bone '%.80s', which names no node", scene->path, part);
        return;
    }
    scene_node *node = animation_node(scene, (int)json_number_value(reference));
    node->body_part = text_print(&scene->memory, "%s", part);
    node->role = node->role == NODE_OTHER ? NODE_FRAME : node->role;
}

static json_t *human_bones(const gltf_document *document, const char *extension) {
    const json_t *found = json_object_get(json_object_get(document->root, "extensions"), extension);
    return json_object_get(json_object_get(found, "humanoid"), "humanBones");
}

ikb_status vrm_read_bones(gltf_document *document) {
    json_t *by_part = human_bones(document, "VRMC_vrm");                  /* 1.0 */
    const json_t *listed = by_part ? NULL : human_bones(document, "VRM"); /* 0.x */
    for (void *at = json_object_iter(by_part); at; at = json_object_iter_next(by_part, at)) {
        map_bone(document, json_object_iter_key(at), json_object_iter_value(at));
    }
    for (size_t i = 0; i < json_array_size(listed); i++) {
        const json_t *entry = json_array_get(listed, i);
        map_bone(document, json_string_value(json_object_get(entry, "bone")), entry);
    }
    return arena_status(&document->scene->memory, document->error);
}

int asset_find_body_part(const asset *self, const char *part) {
    for (int joint = 0; self->animation && joint < ikb_rig_joint_count(self->rig); joint++) {
        const scene_node *node =
            animation_node(self->animation, self->animation->joint_nodes[joint]);
        if (node->body_part && strcmp(node->body_part, part) == 0) {
            return joint;
        }
    }
    return -1;
}
