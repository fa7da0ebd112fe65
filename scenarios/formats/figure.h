/* Skinned meshes on a rig, as they pass from one format to another. */
#ifndef IKBENCH_FORMATS_FIGURE_H
#define IKBENCH_FORMATS_FIGURE_H

#include "base/list.h"
#include "scenarios/formats/asset.h"
#include "solvers/core/geometry.h"

typedef struct joint_weight {
    int joint;
    double weight;
} joint_weight;

typedef struct figure_vertex {
    vec3 position, normal; /* in the world, in the bind pose */
    double uv[2];          /* from the image's lower left corner */
    joint_weight *weights; /* heaviest first; they sum to 1 */
    int weight_count;
} figure_vertex;

typedef struct figure_material {
    const char *name;
    double colour[3];
    const char *image; /* the bytes of a PNG or JPEG file, or NULL */
    size_t image_size;
    bool is_png;
} figure_material;

typedef struct figure_mesh {
    const char *name;
    LIST(figure_vertex) vertices;
    LIST(int) corners; /* three vertices for each triangle, anticlockwise */
    int material;
} figure_mesh;

typedef struct figure {
    frame *binds; /* of each link, in the world */
    LIST(figure_mesh) meshes;
    LIST(figure_material) materials;
    /* What the file has besides. */
    bool has_morphs, has_loose_meshes, lacks_images;
    double misfit; /* how far a vertex had to move for all meshes to share one bind pose */
} figure;

/* The meshes that the bones of a glTF or FBX file move, in its own units and axes, with the colour
 * or the colour image of each material. The message of a failure does not name the file. */
ikb_status figure_read(figure *self, arena *memory, const asset *from, ikb_error *error);

#endif
