/* Walks a model's bodies, through <frame>, <replicate> and <attach>, and makes links of them and of
 * their sites. */
#include <stdio.h>

#include "scenarios/formats/bounds.h"
#include "scenarios/formats/mjcf/builder.h"

typedef ikb_status element_reader(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                                  ikb_error *error);

static element_reader read_children;

static ikb_status read_body(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                            ikb_error *error) {
    frame written;
    TRY(mjcf_placement(&written, at.scope.model, &(mjcf_element){node}, error));
    TRY(mjcf_add_joints(self, node, &at, frame_mul(at.placed, written), error));
    at.body = self->links.count - 1;
    at.placed = FRAME_IDENTITY;
    mjcf_link *link = &self->links.items[at.body];
    const char *name = mjcf_attribute(node, "name");
    if (name && *name) {
        link->link_claim = CLAIM_WRITTEN;
        TRY(mjcf_scoped_name(&link->joint.link, self, at.scope, name, node, error));
    } else {
        link->joint.link = text_print(self->memory, "body_%d", self->body_count);
    }
    self->body_count++;
    link->link_node = node;
    link->joint.name = link->joint.name ? link->joint.name : link->joint.link;
    TRY(arena_status(self->memory, error));
    return read_children(self, node, at, error);
}

static ikb_status read_frame(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                             ikb_error *error) {
    frame written;
    TRY(mjcf_placement(&written, at.scope.model, &(mjcf_element){node}, error));
    at.placed = frame_mul(at.placed, written);
    return read_children(self, node, at, error);
}

/* One without a name could be nobody's tip. */
static ikb_status read_site(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                            ikb_error *error) {
    const char *name = mjcf_attribute(node, "name");
    if (!name || !*name) {
        return IKB_OK;
    }
    mjcf_element element;
    mjcf_link *link;
    frame written;
    double half_length;
    TRY(mjcf_element_of(&element, at.scope.model, node, MJCF_SITE, error));
    TRY(mjcf_shape_placement(&written, &half_length, at.scope.model, &element, error));
    TRY(mjcf_add_link(&link, self, node, at.body, frame_mul(at.placed, written), error));
    link->link_claim = CLAIM_SITE;
    TRY(mjcf_scoped_name(&link->joint.link, self, at.scope, name, node, error));
    link->joint.name = link->joint.link;
    return IKB_OK;
}

static ikb_status read_geom(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                            ikb_error *error) {
    mjcf_geom geom = {.scope = at.scope, .body = at.body, .placed = at.placed};
    TRY(mjcf_element_of(&geom.element, at.scope.model, node, MJCF_GEOM, error));
    return TRY_APPEND(self->memory, self->geoms, geom) ? IKB_OK : FAIL_MEMORY(error);
}

/* Its body has added it already, if it has one. */
static ikb_status check_joint(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                              ikb_error *error) {
    (void)self, (void)at;
    const mjcf_node *holder = node->parent;
    while (mjcf_is(holder, "frame")) {
        holder = holder->parent;
    }
    return mjcf_is(holder, "body")
               ? IKB_OK
               : MJCF_FAIL(node, error, "a joint belongs in a <body>, not in <%s>", holder->name);
}

/* Names within the new scope take `prefix` and `suffix` inside those of the scope around it. */
static ikb_status open_scope(mjcf_place *at, mjcf_builder *self, mjcf_scope inner,
                             const mjcf_node *node, ikb_error *error) {
    TRY(mjcf_step(self, node, error));
    TRY(mjcf_scoped_name(&inner.prefix, self, (mjcf_scope){NULL, at->scope.prefix, ""},
                         inner.prefix, node, error));
    TRY(mjcf_scoped_name(&inner.suffix, self, (mjcf_scope){NULL, "", at->scope.suffix},
                         inner.suffix, node, error));
    at->scope = inner;
    return TRY_APPEND(self->memory, self->scopes, inner) ? IKB_OK : FAIL_MEMORY(error);
}

/* Copy i is turned by i times the angles, and steps to the next by the offset in its own frame. */
static ikb_status read_replicate(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                                 ikb_error *error) {
    const mjcf_element element = {node};
    const char *separator = mjcf_attribute(node, "sep");
    double count = 0;
    double offset[3] = {0, 0, 0};
    double angles[3] = {0, 0, 0};
    TRY(mjcf_numbers(&count, 1, &element, "count", error));
    TRY(mjcf_numbers(offset, 3, &element, "offset", error));
    TRY(mjcf_numbers(angles, 3, &element, "euler", error));
    if (count < 1 || count > RIG_JOINT_LIMIT || count != floor(count)) {
        return MJCF_FAIL(node, error, "it needs a whole count from 1 to %d", RIG_JOINT_LIMIT);
    }
    int digits = snprintf(NULL, 0, "%d", (int)count);
    frame copy = FRAME_IDENTITY;
    at.scope.model->is_replicated = true;
    for (int i = 0; i < (int)count; i++) {
        mjcf_place within = at;
        const char *suffix =
            text_print(self->memory, "%s%0*d", separator ? separator : "", digits, i);
        TRY(suffix
                ? open_scope(&within, self, (mjcf_scope){at.scope.model, "", suffix}, node, error)
                : FAIL_MEMORY(error));
        copy.rotation = mjcf_euler(at.scope.model, vec3_scale(vec3_read(angles), i));
        within.placed = frame_mul(at.placed, copy);
        TRY(read_children(self, node, within, error));
        copy.position = frame_apply(copy, vec3_read(offset));
    }
    return IKB_OK;
}

static ikb_status load_submodel(mjcf_builder *self, mjcf_model *within, int index,
                                ikb_error *error) {
    if (within->attached[index]) {
        return IKB_OK;
    }
    const mjcf_node *root;
    TRY(mjcf_tree_open(&root, &self->files, within->submodels.items[index], within->root, error));
    within->attached[index] = TRY_NEW(self->memory, mjcf_model, 1);
    return within->attached[index]
               ? mjcf_model_read(within->attached[index], self->memory, root, error)
               : FAIL_MEMORY(error);
}

/* A <model> asset without a name goes by the one that its file gives itself. */
static ikb_status find_submodel(mjcf_model **found, mjcf_builder *self, const mjcf_node *attach,
                                mjcf_model *within, ikb_error *error) {
    const char *name;
    TRY(mjcf_require(&name, attach, "model", error));
    for (int index = 0; index < within->submodels.count; index++) {
        const char *own = mjcf_attribute(within->submodels.items[index], "name");
        TRY(mjcf_step(self, attach, error));
        TRY(own ? IKB_OK : load_submodel(self, within, index, error));
        own = own ? own : mjcf_attribute(within->attached[index]->root, "model");
        if (own && strcmp(own, name) == 0) {
            TRY(load_submodel(self, within, index, error));
            *found = within->attached[index];
            return IKB_OK;
        }
    }
    return MJCF_FAIL(attach, error, "there is no <model> asset '%.200s'", name);
}

/* Leaves `found` alone if there is no such element below `parent`. */
static ikb_status find_named(const mjcf_node **found, mjcf_builder *self, const mjcf_node *parent,
                             const char *kind, const char *name, ikb_error *error) {
    for (const mjcf_node *node = parent->first; node && !*found; node = node->next) {
        const char *own = mjcf_is(node, kind) ? mjcf_attribute(node, "name") : NULL;
        *found = own && strcmp(own, name) == 0 ? node : NULL;
        TRY(mjcf_step(self, node, error));
        TRY(find_named(found, self, node, kind, name, error));
    }
    return IKB_OK;
}

static ikb_status read_worldbodies(mjcf_builder *self, mjcf_place at, ikb_error *error) {
    MJCF_EACH(section, at.scope.model->root) {
        TRY(mjcf_step(self, section, error));
        TRY(mjcf_is(section, "worldbody") ? read_children(self, section, at, error) : IKB_OK);
    }
    return IKB_OK;
}

/* Brings in one body or frame of another model, or else all that its world holds. */
static ikb_status read_attach(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                              ikb_error *error) {
    const char *prefix = mjcf_attribute(node, "prefix");
    const char *kind = mjcf_attribute(node, "frame") ? "frame" : "body";
    const char *name = mjcf_attribute(node, kind);
    mjcf_scope inner = {.prefix = prefix ? prefix : "", .suffix = ""};
    TRY(find_submodel(&inner.model, self, node, at.scope.model, error));
    TRY(open_scope(&at, self, inner, node, error));
    if (!name || !*name) {
        return read_worldbodies(self, at, error);
    }
    const mjcf_node *part = NULL;
    TRY(find_named(&part, self, inner.model->root, kind, name, error));
    if (!part) {
        return MJCF_FAIL(node, error, "%s has no %s '%.200s'", inner.model->root->file->path, kind,
                         name);
    }
    mjcf_check_attributes(part);
    return (mjcf_is(part, "body") ? read_body : read_frame)(self, part, at, error);
}

static ikb_status refuse_generator(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                                   ikb_error *error) {
    (void)self, (void)at;
    return MJCF_FAIL(node, error,
                     "<%s> makes bodies and joints, and is not read; have MuJoCo save the model, "
                     "which writes them out",
                     node->name);
}

static ikb_status read_element(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                               ikb_error *error) {
    static const struct {
        const char *name;
        element_reader *read; /* NULL where it has no bearing on kinematics */
    } readers[] = {{"body", read_body},
                   {"frame", read_frame},
                   {"site", read_site},
                   {"geom", read_geom},
                   {"joint", check_joint},
                   {"freejoint", check_joint},
                   {"replicate", read_replicate},
                   {"attach", read_attach},
                   {"composite", refuse_generator},
                   {"flexcomp", refuse_generator},
                   {"inertial"},
                   {"camera"},
                   {"light"},
                   {"plugin"}};
    const char *names[COUNT_OF(readers) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(readers); i++) {
        if (mjcf_is(node, readers[i].name)) {
            mjcf_check_attributes(node);
            return readers[i].read ? readers[i].read(self, node, at, error) : IKB_OK;
        }
        names[i] = readers[i].name;
    }
    mjcf_check_name(node, node->name, names);
    return IKB_OK;
}

static ikb_status read_children(mjcf_builder *self, const mjcf_node *node, mjcf_place at,
                                ikb_error *error) {
    if (++at.depth > XML_DEPTH_LIMIT) {
        return MJCF_FAIL(node, error, "attached elements nest deeper than the limit of %d",
                         XML_DEPTH_LIMIT);
    }
    MJCF_EACH(child, node) {
        TRY(mjcf_step(self, child, error));
        TRY(read_element(self, child, at, error));
    }
    return IKB_OK;
}

ikb_status mjcf_add_world(mjcf_builder *self, mjcf_model *model, ikb_error *error) {
    mjcf_place at = {.scope = {model, "", ""}, .placed = FRAME_IDENTITY};
    mjcf_link *world;
    TRY(mjcf_add_link(&world, self, model->root, -1, FRAME_IDENTITY, error));
    world->joint.name = world->joint.link = "world";
    world->link_claim = CLAIM_WRITTEN;
    self->body_count = 1;
    TRY(TRY_APPEND(self->memory, self->scopes, at.scope) ? IKB_OK : FAIL_MEMORY(error));
    TRY(read_worldbodies(self, at, error));
    return self->body_count > 1
               ? IKB_OK
               : MJCF_FAIL(model->root, error, "it has no <body> in a <worldbody>");
}
