/* Reads an FBX file's models as a scene's nodes, and decides which of them are bones. */
#include "scenarios/formats/fbx/scene.h"
#include "scenarios/formats/rotations.h"

const char *const fbx_part_names[PART_COUNT] = {
    [PART_TRANSLATION] = "Lcl Translation",  [PART_ROTATION] = "Lcl Rotation",
    [PART_SCALING] = "Lcl Scaling",          [PART_PRE_ROTATION] = "PreRotation",
    [PART_POST_ROTATION] = "PostRotation",   [PART_ROTATION_OFFSET] = "RotationOffset",
    [PART_ROTATION_PIVOT] = "RotationPivot", [PART_SCALING_OFFSET] = "ScalingOffset",
    [PART_SCALING_PIVOT] = "ScalingPivot"};

typedef struct model_reader {
    fbx_document *document;
    animation *owner;
    fbx_scene *scene;
    LIST(const fbx_object *) models; /* per node */
} model_reader;

static ikb_status read_rotation_settings(fbx_node *node, fbx_document *document,
                                         const fbx_object *model, const char *name) {
    static const char *const orders[] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};
    const int order_count = COUNT_OF(orders);
    double active = 1;
    double for_limits_only = 0;
    double order = 0;
    double quaternions = 0;
    TRY(fbx_read_property(&active, 1, document, model, "RotationActive"));
    TRY(fbx_read_property(&for_limits_only, 1, document, model, "RotationSpaceForLimitOnly"));
    TRY(fbx_read_property(&quaternions, 1, document, model, "QuaternionInterpolate"));
    node->rotation_active = active != 0 && for_limits_only == 0;
    if (node->rotation_active) {
        TRY(fbx_read_property(&order, 1, document, model, "RotationOrder"));
    }
    if (order < 0 || order >= order_count) {
        return fbx_refuse(&document->tree, model->record->name.start,
                          "'%s' has the RotationOrder %g; only the six Euler orders are read, and "
                          "not Spheric XYZ",
                          name, order);
    }
    node->order = orders[(int)order];
    if (quaternions != 0) {
        notices_add(&document->notices, 0, name,
                    "'%s' has QuaternionInterpolate, which is not read; between keys it follows "
                    "its Euler curves",
                    name);
    }
    return IKB_OK;
}

static ikb_status read_transform(fbx_node *node, fbx_document *document, const fbx_object *model,
                                 const char *name) {
    *node = (fbx_node){.parts[PART_SCALING] = {1, 1, 1}, .id = model->id};
    for (int part = 0; part < PART_COUNT; part++) {
        TRY(fbx_read_property(node->parts[part], 3, document, model, fbx_part_names[part]));
        if (fbx_is_muted(document, model, fbx_part_names[part])) {
            notices_add(&document->notices, 0, name,
                        "'%s' has a muted channel in %s, which is played all the same", name,
                        fbx_part_names[part]);
        }
    }
    double inheritance = INHERIT_AS_MATRIX;
    TRY(fbx_read_property(&inheritance, 1, document, model, "InheritType"));
    node->inheritance = inheritance == INHERIT_ALONG_OWN_AXES  ? INHERIT_ALONG_OWN_AXES
                        : inheritance == INHERIT_POSITION_ONLY ? INHERIT_POSITION_ONLY
                                                               : INHERIT_AS_MATRIX;
    return read_rotation_settings(node, document, model, name);
}

static bool is_child(const fbx_document *document, const fbx_link *link) {
    return link->property.length == 0 && fbx_is(document, link->object, "Model", NULL);
}

/* Exporters mark limbs in many ways, so a bone is whatever is nothing else. */
static node_role find_role(const fbx_document *document, const fbx_object *model, bool is_top) {
    static const char *const others[][2] = {{"Geometry", "Mesh"},
                                            {"Geometry", "Line"},
                                            {"NodeAttribute", "Null"},
                                            {"NodeAttribute", "Camera"},
                                            {"NodeAttribute", "Light"}};
    for (const fbx_link *link = model->owners; link; link = link->next) {
        if (fbx_is(document, link->object, "Deformer", "Cluster")) {
            return NODE_BONE;
        }
    }
    bool stands_alone = is_top;
    for (const fbx_link *link = model->members; link; link = link->next) {
        stands_alone = stands_alone && !is_child(document, link);
        for (size_t i = 0; i < COUNT_OF(others); i++) {
            if (fbx_is(document, link->object, others[i][0], others[i][1])) {
                return NODE_OTHER;
            }
        }
    }
    return stands_alone ? NODE_OTHER : NODE_BONE;
}

/* A prop may be instanced under several parents, and a bone may not. */
static ikb_status meet_again(fbx_document *document, const fbx_object *model,
                             const scene_node *node, int parent) {
    if (node->parent == parent) {
        return IKB_OK;
    }
    if (node->role == NODE_BONE) {
        return fbx_refuse(&document->tree, model->record->name.start,
                          "'%s' has two parents; bones form a tree, with no cycle", node->name);
    }
    notices_add(&document->notices, 0, node->name, "'%s' has two parents; keeping the first",
                node->name);
    return IKB_OK;
}

static ikb_status add_model(model_reader *reader, fbx_object *model, int parent) {
    fbx_document *document = reader->document;
    animation *owner = reader->owner;
    ikb_error *error = document->tree.error;
    if (model->node >= 0) {
        return meet_again(document, model, animation_node(owner, model->node), parent);
    }
    model->node = owner->nodes.count;
    scene_node *node;
    ikb_status status = animation_add_node(&node, owner, "", 0, error);
    if (status != IKB_OK) {
        error_prefix(error, "%s: ", owner->path);
        return status;
    }
    node->parent = parent;
    node->role = find_role(document, model, parent < 0);
    TRY(fbx_copy_name(&node->name, &owner->memory, document, model));
    fbx_node *transform = LIST_EXTEND(&owner->memory, reader->scene->nodes, 1);
    if (!transform || !TRY_APPEND(&document->memory, reader->models, model)) {
        return FAIL_MEMORY(error);
    }
    TRY(fbx_read_mesh_place(node, document, model));
    TRY(read_transform(transform, document, model, node->name));
    node->rest = (placement){vec3_read(transform->parts[PART_TRANSLATION]),
                             quat_from_euler(transform->parts[PART_ROTATION], transform->order),
                             vec3_read(transform->parts[PART_SCALING])};
    return IKB_OK;
}

static ikb_status read_models(model_reader *reader) {
    for (int parent = -1; parent < reader->models.count; parent++) {
        const fbx_object *above =
            parent < 0 ? &reader->document->root : reader->models.items[parent];
        for (const fbx_link *link = above->members; link; link = link->next) {
            TRY(is_child(reader->document, link) ? add_model(reader, link->object, parent)
                                                 : IKB_OK);
        }
    }
    bool has_bones = false;
    for (int i = 0; i < reader->models.count; i++) {
        has_bones = has_bones || animation_node(reader->owner, i)->role == NODE_BONE;
    }
    for (int i = 0; !has_bones && i < reader->models.count; i++) {
        animation_node(reader->owner, i)->role = NODE_FRAME;
    }
    return IKB_OK;
}

/* A character is stored as a constraint, but moves nothing by itself. An editor's own cameras lie
 * outside the scene. */
static ikb_status note_what_is_unread(fbx_document *document) {
    for (int i = 0; i < document->object_count; i++) {
        const fbx_object *object = &document->objects[i];
        bool is_stray = fbx_is(document, object, "Model", NULL) && object->node < 0 &&
                        !fbx_is(document, object, "Model", "Camera") &&
                        !fbx_is(document, object, "Model", "CameraSwitcher");
        bool constrains = fbx_is(document, object, "Constraint", NULL) &&
                          !fbx_is(document, object, "Constraint", "Character");
        if (!is_stray && !constrains) {
            continue;
        }
        char *name;
        TRY(fbx_copy_name(&name, &document->memory, document, object));
        notices_add(&document->notices, 0, name,
                    is_stray ? "ignoring '%s', which is not connected to the scene"
                             : "the constraint '%s' is not applied; bake the animation on export",
                    name);
    }
    return IKB_OK;
}

/* The file names the axes that point to a viewer's right, up, and out of the screen. */
static ikb_status read_axes(double *to_y_up, fbx_document *document) {
    static const char *const names[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    affine own = {0};
    for (int i = 0; i < 3; i++) {
        double axis = i;
        double sign = 1;
        TRY(fbx_read_property(&axis, 1, document, &document->settings, names[i][0]));
        TRY(fbx_read_property(&sign, 1, document, &document->settings, names[i][1]));
        axis = axis == 0 || axis == 1 || axis == 2 ? axis : i;
        own.axes[i] = vec3_scale(coordinate_axis((int)axis), sign < 0 ? -1 : 1);
    }
    /* Some files state only their up axis, and some have left-handed axes. Up counts most. */
    quat_write(to_y_up, affine_determinant(own) == 0 ? quat_between(own.axes[1], coordinate_axis(1))
                                                     : quat_inverse(affine_to_frame(own).rotation));
    return IKB_OK;
}

static ikb_status read_document(asset *self, fbx_document *document) {
    animation *owner = self->animation;
    fbx_scene *scene = TRY_NEW(&owner->memory, fbx_scene, 1);
    if (!scene) {
        return FAIL_MEMORY(document->tree.error);
    }
    owner->is_text_fbx = !document->tree.is_binary;
    owner->player = fbx_play;
    owner->fitter = fbx_fit;
    owner->player_data = scene;
    TRY(fbx_index_objects(document));
    scene->ticks_per_second = document->ticks_per_second;
    scene->file_length = document->tree.file->length;
    TRY(read_axes(self->to_y_up, document));
    double centimetres = 1;
    TRY(fbx_read_property(&centimetres, 1, document, &document->settings, "UnitScaleFactor"));
    if (centimetres > 0 && centimetres < 1e100) {
        self->metres_per_unit = round(centimetres * 1e6) / 1e8; /* drops an exporter's rounding */
    }
    TRY(read_models(&(model_reader){document, owner, scene}));
    TRY(fbx_read_bindings(owner, document));
    TRY(fbx_read_stacks(scene, owner, document));
    return note_what_is_unread(document);
}

ikb_status fbx_read(asset *self, source *file, ikb_error *error) {
    self->format = "fbx";
    TRY(animation_create(self, file->path, error));
    fbx_document document = {0};
    ikb_status status = fbx_tree_read(&document.tree, file, error);
    status = status == IKB_OK ? read_document(self, &document) : status;
    fbx_tree_free(&document.tree);
    arena_free(document.memory);
    TRY(notices_finish(&document.notices, file->path, status, error));
    return skeleton_build(self, error);
}
