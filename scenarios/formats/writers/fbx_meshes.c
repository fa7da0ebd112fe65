/* Writes a figure into a new FBX file. Each mesh is a model at the origin, with its geometry and a
 * skin. The skin has a cluster for every bone, so that importers find the whole bind pose. */
#include "scenarios/formats/writers/fbx_new.h"

int fbx_define_figure(fbx_output *output, const motion_keys *keys) {
    const figure *whole = keys->meshes;
    if (!whole) {
        return 0;
    }
    int images = 0;
    for (int i = 0; i < whole->materials.count; i++) {
        images += whole->materials.items[i].image != NULL;
    }
    const struct {
        const char *record;
        int count;
    } classes[] = {{"Geometry", whole->meshes.count},
                   {"Deformer", whole->meshes.count * (1 + keys->joint_count)},
                   {"Pose", 1},
                   {"Material", whole->materials.count},
                   {"Texture", images},
                   {"Video", images}};
    int total = 0;
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        total += classes[i].count;
        if (output && classes[i].count > 0) {
            fbx_define(output, classes[i].record, classes[i].count);
        }
    }
    return total;
}

static void add_texture(fbx_builder *self, const figure_material *material, int64_t owner) {
    fbx_output *output = &self->output;
    char name[64]; /* for the file that an importer unpacks */
    (void)snprintf(name, sizeof name, "image%lld.%s", (long long)owner,
                   material->is_png ? "png" : "jpg");
    int64_t video = fbx_add_object(self, "Video", name, "Video", "Clip");
    fbx_put(output, "Type", "S", "Clip");
    fbx_put(output, "Filename", "S", name);
    fbx_put(output, "RelativeFilename", "S", name);
    fbx_put(output, "Content", "R", (fbx_span){material->image, material->image_size});
    fbx_close(output);
    int64_t texture = fbx_add_object(self, "Texture", name, "Texture", "");
    fbx_put(output, "Type", "S", "TextureVideoClip");
    fbx_put(output, "Version", "I", 202);
    fbx_put(output, "TextureName", "N", name, "Texture");
    fbx_put(output, "Media", "N", name, "Video");
    fbx_put(output, "FileName", "S", name);
    fbx_put(output, "RelativeFilename", "S", name);
    fbx_close(output);
    fbx_add_connection(self, video, texture, NULL);
    fbx_add_connection(self, texture, owner, "DiffuseColor");
}

static int64_t add_material(fbx_builder *self, const figure_material *material) {
    fbx_output *output = &self->output;
    const double *colour = material->colour;
    int64_t id = fbx_add_object(self, "Material", material->name, "Material", "");
    fbx_put(output, "Version", "I", 102);
    fbx_put(output, "ShadingModel", "S", "lambert");
    fbx_put(output, "MultiLayer", "I", 0);
    fbx_open(output, "Properties70", "");
    fbx_put(output, "P", "SSSSDDD", "DiffuseColor", "Color", "", "A", colour[0], colour[1],
            colour[2]);
    fbx_close(output);
    fbx_close(output);
    if (material->image) {
        add_texture(self, material, id);
    }
    return id;
}

static void open_layer_element(fbx_output *output, const char *name, const char *mapping,
                               const char *reference) {
    fbx_open(output, name, "I", 0);
    fbx_put(output, "Version", "I", 101);
    fbx_put(output, "Name", "S", "");
    fbx_put(output, "MappingInformationType", "S", mapping);
    fbx_put(output, "ReferenceInformationType", "S", reference);
}

/* `numbers` has room for three for each vertex, and for one for each corner. */
static void put_layer(fbx_output *output, const figure_mesh *mesh, double *numbers) {
    static const char *const elements[] = {"LayerElementNormal", "LayerElementUV",
                                           "LayerElementMaterial"};
    for (int i = 0; i < mesh->vertices.count; i++) {
        vec3_write(numbers + 3 * i, mesh->vertices.items[i].normal);
    }
    open_layer_element(output, elements[0], "ByVertice", "Direct");
    fbx_put_array(output, "Normals", 'd', numbers, 3 * mesh->vertices.count);
    fbx_close(output);
    for (int i = 0; i < mesh->vertices.count; i++) {
        memcpy(numbers + 2 * i, mesh->vertices.items[i].uv, sizeof mesh->vertices.items[i].uv);
    }
    open_layer_element(output, elements[1], "ByPolygonVertex", "IndexToDirect");
    fbx_put_array(output, "UV", 'd', numbers, 2 * mesh->vertices.count);
    for (int i = 0; i < mesh->corners.count; i++) {
        numbers[i] = mesh->corners.items[i];
    }
    fbx_put_array(output, "UVIndex", 'i', numbers, mesh->corners.count);
    fbx_close(output);
    open_layer_element(output, elements[2], "AllSame", "IndexToDirect");
    fbx_put_array(output, "Materials", 'i', &(double){0}, 1);
    fbx_close(output);
    fbx_open(output, "Layer", "I", 0);
    fbx_put(output, "Version", "I", 100);
    for (size_t i = 0; i < COUNT_OF(elements); i++) {
        fbx_open(output, "LayerElement", "");
        fbx_put(output, "Type", "S", elements[i]);
        fbx_put(output, "TypedIndex", "I", 0);
        fbx_close(output);
    }
    fbx_close(output);
}

static int64_t add_geometry(fbx_builder *self, const figure_mesh *mesh, double *numbers) {
    fbx_output *output = &self->output;
    int64_t id = fbx_add_object(self, "Geometry", mesh->name, "Geometry", "Mesh");
    for (int i = 0; i < mesh->vertices.count; i++) {
        vec3_write(numbers + 3 * i, vec3_scale(mesh->vertices.items[i].position, CENTIMETRES));
    }
    fbx_put_array(output, "Vertices", 'd', numbers, 3 * mesh->vertices.count);
    for (int i = 0; i < mesh->corners.count; i++) { /* a polygon's last corner is complemented */
        numbers[i] = i % 3 == 2 ? ~mesh->corners.items[i] : mesh->corners.items[i];
    }
    fbx_put_array(output, "PolygonVertexIndex", 'i', numbers, mesh->corners.count);
    fbx_put(output, "GeometryVersion", "I", 124);
    put_layer(output, mesh, numbers);
    fbx_close(output);
    return id;
}

static void put_matrix(fbx_output *output, const char *name, frame place) {
    double matrix[16];
    place.position = vec3_scale(place.position, CENTIMETRES);
    affine_write(matrix, affine_from_frame(place));
    fbx_put_array(output, name, 'd', matrix, COUNT_OF(matrix));
}

static int64_t add_cluster(fbx_builder *self, const figure_mesh *mesh, int joint, double *numbers) {
    fbx_output *output = &self->output;
    double *weights = numbers + mesh->vertices.count;
    int count = 0;
    for (int i = 0; i < mesh->vertices.count; i++) {
        const figure_vertex *vertex = &mesh->vertices.items[i];
        for (int each = 0; each < vertex->weight_count; each++) {
            if (vertex->weights[each].joint == joint) {
                numbers[count] = i;
                weights[count++] = vertex->weights[each].weight;
            }
        }
    }
    int64_t id = fbx_add_object(self, "Deformer", "", "SubDeformer", "Cluster");
    fbx_put(output, "Version", "I", 100);
    fbx_put(output, "UserData", "SS", "", "");
    if (count > 0) {
        fbx_put_array(output, "Indexes", 'i', numbers, count);
        fbx_put_array(output, "Weights", 'd', weights, count);
    }
    put_matrix(output, "Transform", frame_inverse(self->keys->meshes->binds[joint]));
    put_matrix(output, "TransformLink", self->keys->meshes->binds[joint]);
    fbx_close(output);
    fbx_add_connection(self, self->bones[joint].id, id, NULL);
    return id;
}

/* Gives the id of its model. */
static int64_t add_mesh(fbx_builder *self, const figure_mesh *mesh) {
    double *numbers = TRY_NEW(NULL, double, 3 * (size_t)mesh->vertices.count + mesh->corners.count);
    if (!numbers) {
        self->output.failed = true;
        return 0;
    }
    int64_t model =
        fbx_add_model(self, mesh->name, "Mesh", &(fbx_node){.parts[PART_SCALING] = {1, 1, 1}});
    int64_t geometry = add_geometry(self, mesh, numbers);
    int64_t skin = fbx_add_object(self, "Deformer", mesh->name, "Deformer", "Skin");
    fbx_put(&self->output, "Version", "I", 101);
    fbx_put(&self->output, "SkinningType", "S", "Linear");
    fbx_close(&self->output);
    fbx_add_connection(self, model, 0, NULL);
    fbx_add_connection(self, geometry, model, NULL);
    fbx_add_connection(self, skin, geometry, NULL);
    for (int joint = 0; joint < self->keys->joint_count; joint++) {
        fbx_add_connection(self, add_cluster(self, mesh, joint, numbers), skin, NULL);
    }
    free(numbers);
    return model;
}

static void put_pose_node(fbx_output *output, int64_t model, frame place) {
    fbx_open(output, "PoseNode", "");
    fbx_put(output, "Node", "L", model);
    put_matrix(output, "Matrix", place);
    fbx_close(output);
}

static void add_bind_pose(fbx_builder *self, const int64_t *models) {
    const figure *whole = self->keys->meshes;
    fbx_output *output = &self->output;
    fbx_add_object(self, "Pose", "BindPose", "Pose", "BindPose");
    fbx_put(output, "Type", "S", "BindPose");
    fbx_put(output, "Version", "I", 100);
    fbx_put(output, "NbPoseNodes", "I", whole->meshes.count + self->keys->joint_count);
    for (int i = 0; i < whole->meshes.count; i++) {
        put_pose_node(output, models[i], FRAME_IDENTITY);
    }
    for (int joint = 0; joint < self->keys->joint_count; joint++) {
        put_pose_node(output, self->bones[joint].id, whole->binds[joint]);
    }
    fbx_close(output);
}

void fbx_add_figure(fbx_builder *self) {
    const figure *whole = self->keys->meshes;
    int64_t *materials = TRY_NEW(&self->memory, int64_t, whole->materials.count);
    int64_t *models = TRY_NEW(&self->memory, int64_t, whole->meshes.count);
    if (!materials || !models) {
        return;
    }
    for (int i = 0; i < whole->materials.count; i++) {
        materials[i] = add_material(self, &whole->materials.items[i]);
    }
    for (int i = 0; i < whole->meshes.count; i++) {
        models[i] = add_mesh(self, &whole->meshes.items[i]);
        fbx_add_connection(self, materials[whole->meshes.items[i].material], models[i], NULL);
    }
    add_bind_pose(self, models);
}
