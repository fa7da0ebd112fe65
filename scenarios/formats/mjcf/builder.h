/* A rig on its way from an MJCF model. bodies.c walks the bodies, joints.c and geoms.c add what
 * they hold, and once read.c has settled the names, couplings.c and contacts.c relate them. */
#ifndef IKBENCH_FORMATS_MJCF_BUILDER_H
#define IKBENCH_FORMATS_MJCF_BUILDER_H

#include "scenarios/formats/mjcf/model.h"

/* A model, or one copy of a part of it that <attach> or <replicate> makes under other names. */
typedef struct mjcf_scope {
    mjcf_model *model;
    const char *prefix, *suffix;
} mjcf_scope;

/* Who may keep a name that several want, best first. */
typedef enum name_claim { CLAIM_WRITTEN, CLAIM_SITE, CLAIM_MADE_UP } name_claim;

/* A joint of the rig, with its link. */
typedef struct mjcf_link {
    ikb_joint joint;
    const mjcf_node *joint_node, *link_node;
    name_claim joint_claim, link_claim;
    bool is_implied;  /* the link is no body or site, only a step towards one */
    double reference; /* the joint's value where its body is as written */
    int weld;         /* of a body: the nearest one with a joint, from itself up, or the world */
    int weld_parent;  /* of a body: the weld of that one's parent */
} mjcf_link;

typedef struct mjcf_geom {
    mjcf_element element;
    mjcf_scope scope;
    int body;
    frame placed; /* of the <frame>s around it, in the body's */
} mjcf_geom;

typedef struct mjcf_builder {
    arena *memory;
    mjcf_files files;
    LIST(mjcf_scope) scopes; /* the first is the main model */
    LIST(mjcf_link) links;   /* the first is the world */
    LIST(mjcf_geom) geoms;
    int body_count, joint_count; /* of MuJoCo's, which number those without a name */
    int steps;
    mjcf_name_list body_names, joint_names; /* sorted: those written, with their links */
} mjcf_builder;

/* Where an element stands. */
typedef struct mjcf_place {
    mjcf_scope scope;
    int body;     /* its link */
    frame placed; /* of the <frame>s around it, in the body's */
    int depth;
} mjcf_place;

/* Counts one more element against the limit, which copies could otherwise pass unseen. */
ikb_status mjcf_step(mjcf_builder *self, const mjcf_node *node, ikb_error *error);
/* What a name of the scope's model is in the rig. */
ikb_status mjcf_scoped_name(const char **scoped, mjcf_builder *self, mjcf_scope scope,
                            const char *name, const mjcf_node *node, ikb_error *error);
/* The index of what `node`'s attribute names within a scope, or -1. Refuses an absent attribute. */
ikb_status mjcf_find_scoped(int *index, mjcf_builder *self, mjcf_name_list names, mjcf_scope scope,
                            const mjcf_node *node, const char *attribute, ikb_error *error);
/* Appends a fixed joint whose names have yet to be set. It moves when the next is added. */
ikb_status mjcf_add_link(mjcf_link **added, mjcf_builder *self, const mjcf_node *node, int parent,
                         frame origin, ikb_error *error);

ikb_status mjcf_add_world(mjcf_builder *self, mjcf_model *model, ikb_error *error);
/* Adds the joints of `body`, which is at `written` in the link `at->body`. The last link that it
 * adds is the body's own. */
ikb_status mjcf_add_joints(mjcf_builder *self, const mjcf_node *body, const mjcf_place *at,
                           frame written, ikb_error *error);
ikb_status mjcf_couple_joints(mjcf_builder *self, ikb_error *error);

/* Gives a shape of the geom, or its fault, with texts in `memory`. */
link_shape mjcf_shape_of(const mjcf_geom *geom, arena *memory);
/* The geoms that can collide, and the pairs of bodies that cannot. */
ikb_status mjcf_fill_geometry(asset *into, mjcf_builder *self, ikb_error *error);

#endif
