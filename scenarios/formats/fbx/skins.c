/* Reads where meshes lie in their nodes and their bones. A geometry has a skin, a skin has
 * clusters, and a cluster has one bone. The vertices themselves are left to figure_read(). */
#include "scenarios/formats/fbx/scene.h"

static const fbx_object *find_linked(const fbx_document *document, const fbx_link *link,
                                     const char *class_name, const char *subclass) {
    while (link && !fbx_is(document, link->object, class_name, subclass)) {
        link = link->next;
    }
    return link ? link->object : NULL;
}

ikb_status fbx_read_mesh_place(scene_node *node, const fbx_document *document,
                               const fbx_object *model) {
    const fbx_object *geometry = find_linked(document, model->members, "Geometry", "Mesh");
    if (!geometry) {
        return IKB_OK;
    }
    double translation[3] = {0, 0, 0};
    double rotation[3] = {0, 0, 0};
    double scale[3] = {1, 1, 1};
    TRY(fbx_read_property(translation, 3, document, model, "GeometricTranslation"));
    TRY(fbx_read_property(rotation, 3, document, model, "GeometricRotation"));
    TRY(fbx_read_property(scale, 3, document, model, "GeometricScaling"));
    node->has_mesh = true;
    node->mesh_id = geometry->id;
    node->mesh_offset =
        (placement){vec3_read(translation), quat_from_euler(rotation, "XYZ"), vec3_read(scale)};
    return IKB_OK;
}

static ikb_status read_skin(animation *owner, fbx_document *document, const fbx_object *skin,
                            number_list *matrix) {
    const fbx_object *geometry = find_linked(document, skin->owners, "Geometry", "Mesh");
    for (const fbx_link *link = skin->members; geometry && link; link = link->next) {
        const fbx_object *cluster = link->object;
        const fbx_object *bone = cluster->owners->object == skin
                                     ? find_linked(document, cluster->members, "Model", NULL)
                                     : NULL;
        if (!bone) {
            continue;
        }
        TRY(fbx_read_array(matrix, &document->tree, fbx_find(cluster->record, "Transform")));
        if (matrix->count == 16 &&
            !TRY_APPEND(&owner->memory, owner->bindings,
                        (skin_binding){geometry->id, bone->node, affine_read(matrix->items)})) {
            return FAIL_MEMORY(document->tree.error);
        }
    }
    return IKB_OK;
}

ikb_status fbx_read_bindings(animation *owner, fbx_document *document) {
    number_list matrix = {0};
    ikb_status status = IKB_OK;
    for (int i = 0; status == IKB_OK && i < document->object_count; i++) {
        if (fbx_is(document, &document->objects[i], "Deformer", "Skin")) {
            status = read_skin(owner, document, &document->objects[i], &matrix);
        }
    }
    free(matrix.items);
    return status;
}
