/* Writes a new GLB file: a node for each link, a skin so that importers make bones of them, and any
 * meshes. */
#include "scenarios/formats/writers/glb.h"

enum { GLTF_UNSIGNED_SHORT = 5123, GLTF_UNSIGNED_INT = 5125, VERTEX_DATA = 34962, INDEX_DATA };
enum { WEIGHTS_IN_SET = 4 };

static void add_link(glb_file *file, json_t *parent, const char *array, const ikb_joint *joint) {
    frame origin = frame_read(&joint->origin);
    int index = glb_push(file, file->root, "nodes", json_pack("{ss}", "name", joint->link));
    glb_place_node(file, glb_item(file, "nodes", index),
                   (placement){origin.position, origin.rotation, {1, 1, 1}});
    glb_push(file, parent, array, json_integer(index));
    glb_push(file, glb_item(file, "skins", 0), "joints", json_integer(index));
}

/* A skin's joints must share a root, so several are given one. */
static void add_skeleton(glb_file *file, const motion_keys *keys) {
    json_t *scene = glb_item(file, "scenes", 0);
    for (int i = 0; i < keys->joint_count; i++) {
        const ikb_joint *joint = ikb_rig_joint(keys->rig, i);
        bool is_root = joint->parent < 0;
        add_link(file, is_root ? scene : glb_item(file, "nodes", joint->parent),
                 is_root ? "nodes" : "children", joint);
    }
    json_t *roots = json_object_get(scene, "nodes");
    if (json_array_size(roots) > 1) {
        int top = glb_push(file, file->root, "nodes",
                           json_pack("{ss sO}", "name", "skeleton", "children", roots));
        glb_set(file, scene, "nodes", json_pack("[i]", top));
    }
}

static void add_bind_pose(glb_file *file, const frame *binds, int joint_count) {
    size_t start = glb_align(file);
    for (int i = 0; i < joint_count; i++) {
        double matrix[16];
        affine_write(matrix, affine_from_frame(frame_inverse(binds[i])));
        glb_put_floats(file, matrix, COUNT_OF(matrix));
    }
    glb_set(file, glb_item(file, "skins", 0), "inverseBindMatrices",
            json_integer(glb_add_accessor(file, start, GLTF_FLOAT, "MAT4", joint_count)));
}

static void add_material(glb_file *file, const figure_material *material) {
    const double *colour = material->colour;
    json_t *surface = json_pack("{s[ffff] sf}", "baseColorFactor", colour[0], colour[1], colour[2],
                                1.0, "metallicFactor", 0.0);
    if (material->image) {
        int image = glb_push(file, file->root, "images", json_object());
        glb_embed_image(file, glb_item(file, "images", image),
                        (byte_range){(const unsigned char *)material->image, material->image_size},
                        material->is_png ? "image/png" : "image/jpeg");
        int texture = glb_push(file, file->root, "textures", json_pack("{si}", "source", image));
        glb_set(file, surface, "baseColorTexture", json_pack("{si}", "index", texture));
    }
    glb_push(file, file->root, "materials",
             json_pack("{ss so}", "name", material->name, "pbrMetallicRoughness", surface));
}

static void mark_last_view(glb_file *file, int target) {
    int count = (int)json_array_size(json_object_get(file->root, "bufferViews"));
    glb_set(file, glb_item(file, "bufferViews", count - 1), "target", json_integer(target));
}

typedef enum attribute { POSITION, NORMAL, TEXCOORD, JOINTS, WEIGHTS } attribute;

static void put_attribute(glb_file *file, const figure_vertex *vertex, attribute which, int set) {
    if (which == POSITION || which == NORMAL) {
        double value[3];
        vec3_write(value, which == POSITION ? vertex->position : vertex->normal);
        glb_put_floats(file, value, 3);
    } else if (which == TEXCOORD) {
        glb_put_floats(file, (const double[]){vertex->uv[0], 1 - vertex->uv[1]}, 2);
    }
    for (int i = set * WEIGHTS_IN_SET; which >= JOINTS && i < (set + 1) * WEIGHTS_IN_SET; i++) {
        joint_weight pull = i < vertex->weight_count ? vertex->weights[i] : (joint_weight){0};
        if (which == JOINTS) {
            glb_put_bytes(file, &(uint16_t){(uint16_t)pull.joint}, sizeof(uint16_t));
        } else {
            glb_put_floats(file, &pull.weight, 1);
        }
    }
}

static int add_attribute(glb_file *file, json_t *attributes, const figure_mesh *mesh,
                         attribute which, int set) {
    static const char *const names[] = {"POSITION", "NORMAL", "TEXCOORD", "JOINTS", "WEIGHTS"};
    static const char *const types[] = {"VEC3", "VEC3", "VEC2", "VEC4", "VEC4"};
    size_t start = glb_align(file);
    for (int i = 0; i < mesh->vertices.count; i++) {
        put_attribute(file, &mesh->vertices.items[i], which, set);
    }
    int index = glb_add_accessor(file, start, which == JOINTS ? GLTF_UNSIGNED_SHORT : GLTF_FLOAT,
                                 types[which], mesh->vertices.count);
    mark_last_view(file, VERTEX_DATA);
    char numbered[32];
    (void)snprintf(numbered, sizeof numbered, "%s_%d", names[which], set);
    glb_set(file, attributes, which >= TEXCOORD ? numbered : names[which], json_integer(index));
    return index;
}

static void add_bounds(glb_file *file, json_t *accessor, const figure_mesh *mesh) {
    for (int axis = 0; axis < 3; axis++) {
        float least = HUGE_VALF;
        float most = -HUGE_VALF;
        for (int i = 0; i < mesh->vertices.count; i++) {
            double position[3];
            vec3_write(position, mesh->vertices.items[i].position);
            least = fminf(least, (float)position[axis]);
            most = fmaxf(most, (float)position[axis]);
        }
        glb_push(file, accessor, "min", json_real(least));
        glb_push(file, accessor, "max", json_real(most));
    }
}

static void add_mesh(glb_file *file, const figure_mesh *mesh) {
    json_t *attributes = json_object();
    int positions = add_attribute(file, attributes, mesh, POSITION, 0);
    add_bounds(file, glb_item(file, "accessors", positions), mesh);
    add_attribute(file, attributes, mesh, NORMAL, 0);
    add_attribute(file, attributes, mesh, TEXCOORD, 0);
    for (int i = 0, sets = 0; i < mesh->vertices.count; i++) {
        for (; sets * WEIGHTS_IN_SET < mesh->vertices.items[i].weight_count; sets++) {
            add_attribute(file, attributes, mesh, JOINTS, sets);
            add_attribute(file, attributes, mesh, WEIGHTS, sets);
        }
    }
    size_t start = glb_align(file);
    glb_put_bytes(file, mesh->corners.items, (size_t)mesh->corners.count * sizeof(int));
    int corners = glb_add_accessor(file, start, GLTF_UNSIGNED_INT, "SCALAR", mesh->corners.count);
    mark_last_view(file, INDEX_DATA);
    int index =
        glb_push(file, file->root, "meshes",
                 json_pack("{ss s[{so si si}]}", "name", mesh->name, "primitives", "attributes",
                           attributes, "indices", corners, "material", mesh->material));
    int node = glb_push(file, file->root, "nodes",
                        json_pack("{ss si si}", "name", mesh->name, "mesh", index, "skin", 0));
    glb_push(file, glb_item(file, "scenes", 0), "nodes", json_integer(node));
}

ikb_status glb_write(FILE *out, const motion_keys *keys, ikb_error *error) {
    const figure *meshes = keys->meshes;
    if (meshes && keys->joint_count > UINT16_MAX) {
        return FAIL(error, IKB_BAD_INPUT, "a mesh in GLB can have at most %d bones", UINT16_MAX);
    }
    glb_file file = {json_pack("{s{ss ss} si s[{}] s[{}]}", "asset", "version", "2.0", "generator",
                               "ikbench", "scene", 0, "scenes", "skins")};
    add_skeleton(&file, keys);
    if (meshes) {
        add_bind_pose(&file, meshes->binds, keys->joint_count);
        for (int i = 0; i < meshes->materials.count; i++) {
            add_material(&file, &meshes->materials.items[i]);
        }
        for (int i = 0; i < meshes->meshes.count; i++) {
            add_mesh(&file, &meshes->meshes.items[i]);
        }
    }
    return glb_finish(out, &file, keys, IKB_OK, error);
}
