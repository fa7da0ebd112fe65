/* A geom as a collision shape. */
#include <stdlib.h>
#include <unistd.h>

#include "scenarios/formats/mjcf/builder.h"

/* A plane has no edge and no far side. The box that stands for it is this large, in metres. */
#define PLANE_HALF_WIDTH 50.0
#define PLANE_HALF_DEPTH 5.0

typedef enum geom_type {
    GEOM_SPHERE,
    GEOM_CAPSULE,
    GEOM_CYLINDER,
    GEOM_BOX,
    GEOM_ELLIPSOID,
    GEOM_PLANE,
    GEOM_MESH,
    GEOM_HEIGHT_FIELD,
    GEOM_SDF
} geom_type;

static const char *const type_names[] = {"sphere", "capsule", "cylinder", "box", "ellipsoid",
                                         "plane",  "mesh",    "hfield",   "sdf", NULL};

/* The capsule about its longest axis that just holds it. */
static void enclose_ellipsoid(ikb_shape *shape, frame *placed, const double *radii) {
    int longest = radii[0] > radii[1] ? 0 : 1;
    longest = radii[2] >= radii[longest] ? 2 : longest;
    shape->radius = fmax(radii[(longest + 1) % 3], radii[(longest + 2) % 3]);
    shape->half[2] = radii[longest] - shape->radius;
    shape->kind = shape->half[2] > 0 ? IKB_CAPSULE : IKB_SPHERE;
    vec3 axis = {longest == 0, longest == 1, longest == 2};
    placed->rotation = quat_mul(placed->rotation, quat_between((vec3){0, 0, 1}, axis));
}

/* `half_length` is 0 unless the geom has a fromto. */
static ikb_status read_solid(ikb_shape *shape, frame *placed, const mjcf_element *element,
                             geom_type type, double half_length, ikb_error *error) {
    int count = type == GEOM_SPHERE ? 1 : type < GEOM_BOX ? 2 : 3;
    double size[3] = {0, 0, 0};
    TRY(mjcf_leading_numbers(size, 3, element, "size", error));
    if (half_length > 0 && count > 1) {
        size[1] = size[0];
        size[count - 1] = half_length;
    }
    for (int i = 0; i < count; i++) {
        if (size[i] <= 0) {
            return MJCF_FAIL(element->node, error, "a %s needs %d positive number%s as its size",
                             type_names[type], count, count > 1 ? "s" : "");
        }
    }
    if (type == GEOM_ELLIPSOID) {
        enclose_ellipsoid(shape, placed, size);
    } else if (type == GEOM_BOX) {
        *shape = (ikb_shape){.kind = IKB_BOX, .half = {size[0], size[1], size[2]}};
    } else {
        static const ikb_shape_kind kinds[] = {IKB_SPHERE, IKB_CAPSULE, IKB_CYLINDER};
        *shape = (ikb_shape){
            .kind = kinds[type], .radius = size[0], .half = {0, 0, count > 1 ? size[1] : 0}};
    }
    return IKB_OK;
}

/* Absolute, since an attached model's meshes do not lie beside the rig's file. */
static ikb_status find_mesh_file(link_shape *into, arena *memory, const mjcf_model *model,
                                 const mjcf_node *asset_node, ikb_error *error) {
    const char *file = mjcf_attribute(asset_node, "file");
    if (!file || !*file) {
        return MJCF_FAIL(asset_node, error, "only a mesh in a file can be used for collisions");
    }
    file = model->strips_paths && strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    const char *path =
        mjcf_find_file(model->memory, file, model->mesh_folder, asset_node, model->root);
    char *here = path && path[0] != '/' ? getcwd(NULL, 0) : NULL;
    into->mesh =
        path ? text_print(memory, "%s%s%s", here ? here : "", here ? "/" : "", path) : NULL;
    free(here);
    return into->mesh ? IKB_OK : FAIL_MEMORY(error);
}

/* MuJoCo takes a mesh's points into the frame of refpos and refquat, and then scales them. */
static ikb_status read_mesh(link_shape *into, frame *placed, arena *memory, const mjcf_geom *geom,
                            ikb_error *error) {
    const mjcf_model *model = geom->scope.model;
    const char *name = mjcf_text(&geom->element, "mesh");
    double *scale = into->mesh_scale;
    double origin[3] = {0, 0, 0};
    mjcf_element mesh;
    quat turn;
    int index;
    TRY(mjcf_look_up(&index, model->mesh_names, name ? name : "", "mesh", geom->element.node,
                     error));
    TRY(mjcf_element_of(&mesh, model, model->meshes.items[index], MJCF_MESH, error));
    TRY(mjcf_numbers(scale, 3, &mesh, "scale", error));
    TRY(mjcf_numbers(origin, 3, &mesh, "refpos", error));
    TRY(mjcf_quaternion(&turn, &mesh, "refquat", error));
    if (vec3_length(quat_vector(turn)) > 0 && (scale[0] != scale[1] || scale[1] != scale[2])) {
        return MJCF_FAIL(mesh.node, error, "a refquat with an uneven scale is not read");
    }
    frame back = frame_inverse((frame){vec3_read(origin), turn});
    vec3 shift = back.position;
    back.position = (vec3){shift.x * scale[0], shift.y * scale[1], shift.z * scale[2]};
    *placed = frame_mul(*placed, back);
    return find_mesh_file(into, memory, model, mesh.node, error);
}

static ikb_status read_shape(link_shape *into, arena *memory, const mjcf_geom *geom,
                             ikb_error *error) {
    const mjcf_element *element = &geom->element;
    int type = GEOM_SPHERE;
    double half_length = 0;
    frame placed;
    TRY(mjcf_choice(&type, element, "type", type_names, error));
    TRY(mjcf_shape_placement(&placed, &half_length, geom->scope.model, element, error));
    if (type > GEOM_MESH) {
        return MJCF_FAIL(element->node, error, "a geom of type %s cannot be used for collisions",
                         type_names[type]);
    }
    if (type == GEOM_MESH) {
        TRY(read_mesh(into, &placed, memory, geom, error));
    } else if (mjcf_text(element, "mesh")) {
        return MJCF_FAIL(element->node, error,
                         "a %s fitted to a mesh is not read; give its size, or type=\"mesh\"",
                         type_names[type]);
    } else if (type == GEOM_PLANE) {
        into->shape = (ikb_shape){.kind = IKB_BOX,
                                  .half = {PLANE_HALF_WIDTH, PLANE_HALF_WIDTH, PLANE_HALF_DEPTH}};
        placed.position = frame_apply(placed, (vec3){0, 0, -PLANE_HALF_DEPTH});
    } else {
        TRY(read_solid(&into->shape, &placed, element, (geom_type)type, half_length, error));
    }
    frame_write(&into->shape.frame, frame_mul(geom->placed, placed));
    return IKB_OK;
}

link_shape mjcf_shape_of(const mjcf_geom *geom, arena *memory) {
    link_shape shape = {.joint = geom->body, .mesh_scale = {1, 1, 1}};
    ikb_error fault;
    frame_write(&shape.shape.frame, FRAME_IDENTITY);
    if (read_shape(&shape, memory, geom, &fault) != IKB_OK) {
        shape.fault = text_print(memory, "%s", fault.message);
    }
    return shape;
}
