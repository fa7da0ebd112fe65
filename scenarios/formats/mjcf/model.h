/* What holds throughout one MJCF model (compiler settings, default classes and assets), and the
 * attributes that an element has once those are applied. */
#ifndef IKBENCH_FORMATS_MJCF_MODEL_H
#define IKBENCH_FORMATS_MJCF_MODEL_H

#include "scenarios/formats/mjcf/tree.h"
#include "scenarios/formats/name_index.h"
#include "solvers/core/geometry.h"

#define MJCF_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Which of a class's defaults an element takes. */
typedef enum mjcf_kind {
    MJCF_JOINT,
    MJCF_GEOM,
    MJCF_SITE,
    MJCF_MESH,
    MJCF_EQUALITY,
    MJCF_NO_DEFAULTS
} mjcf_kind;

/* An element over the defaults that it inherits. */
typedef struct mjcf_element {
    const mjcf_node *node;
    const struct mjcf_element *under; /* or NULL */
} mjcf_element;

typedef struct mjcf_class {
    const mjcf_node *node; /* NULL for the main class */
    const mjcf_element *defaults[MJCF_NO_DEFAULTS];
    int depth; /* how many <default>s it draws on */
} mjcf_class;

typedef LIST(const mjcf_node *) mjcf_node_list;
typedef LIST(named) mjcf_name_list;

typedef struct mjcf_model {
    arena *memory;
    const mjcf_node *root;
    double radians_per_unit;
    const char *euler_order, *mesh_folder;
    bool infers_limits, strips_paths, aligns_free_bodies;
    bool filters_parents, has_equalities; /* unless <flag> turns them off */
    bool is_replicated;                   /* some part of it is, so that names may have changed */
    LIST(mjcf_class) classes;
    mjcf_node_list meshes, submodels, equalities, contacts;
    mjcf_name_list class_names, mesh_names; /* sorted */
    struct mjcf_model **attached;           /* per submodel: NULL until needed */
} mjcf_model;

ikb_status mjcf_model_read(mjcf_model *self, arena *memory, const mjcf_node *root,
                           ikb_error *error);

/* The index of what `node` refers to as `name`, a `what` such as "class"; suggests the nearest. */
ikb_status mjcf_look_up(int *index, mjcf_name_list names, const char *name, const char *what,
                        const mjcf_node *node, ikb_error *error);

/* Over its own `class`, or else the nearest `childclass` around it, or else the main class. */
ikb_status mjcf_element_of(mjcf_element *element, const mjcf_model *model, const mjcf_node *node,
                           mjcf_kind kind, ikb_error *error);

/* ---- Attributes. Each leaves its output alone if the attribute is absent. ---- */

/* NULL if it is absent. */
const char *mjcf_text(const mjcf_element *element, const char *name);
ikb_status mjcf_numbers(double *values, int count, const mjcf_element *element, const char *name,
                        ikb_error *error);
/* Up to `most`; the others keep the values that they inherit. */
ikb_status mjcf_leading_numbers(double *values, int most, const mjcf_element *element,
                                const char *name, ikb_error *error);
ikb_status mjcf_choice(int *index, const mjcf_element *element, const char *name,
                       const char *const *words, ikb_error *error);
ikb_status mjcf_flag(bool *flag, const mjcf_element *element, const char *name, ikb_error *error);

/* Warns of a name that is not `known`, as a misspelt one would leave a default in place, unseen. */
void mjcf_check_name(const mjcf_node *node, const char *name, const char *const *known);
/* The same for each attribute of an element that MuJoCo's schema is known for here. */
void mjcf_check_attributes(const mjcf_node *node);

/* ---- Placement ---- */

/* From `pos` with `quat`, `axisangle`, `euler`, `xyaxes` or `zaxis`. */
ikb_status mjcf_placement(frame *placed, const mjcf_model *model, const mjcf_element *element,
                          ikb_error *error);
/* The same for a geom or a site, whose `fromto` replaces those, and gives `half_length`. */
ikb_status mjcf_shape_placement(frame *placed, double *half_length, const mjcf_model *model,
                                const mjcf_element *element, ikb_error *error);
/* From an attribute that is w, x, y, z. */
ikb_status mjcf_quaternion(quat *rotation, const mjcf_element *element, const char *name,
                           ikb_error *error);
/* `angles` are in the model's units and order. */
quat mjcf_euler(const mjcf_model *model, vec3 angles);

#endif
