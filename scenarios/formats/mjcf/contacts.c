/* Which geoms collide, and which bodies never do with each other.
 *
 * MuJoCo checks the two geoms of a <pair>. It checks any other two if one's contype shares a bit
 * with the other's conaffinity, unless their bodies are in an <exclude>, are welded together, or
 * are parent and child with the parent not welded to the world. Here two bodies are checked whole
 * if MuJoCo checks any two of their geoms. */
#include "scenarios/formats/mjcf/builder.h"

typedef struct solid_body {
    int link;
    uint32_t types, affinities; /* the bits of all its geoms */
} solid_body;

typedef enum pair_rule { BY_FILTERS, EXCLUDED, PAIRED } pair_rule;

typedef struct contact_reader {
    mjcf_builder *builder;
    mjcf_name_list geom_names;
    bool *is_paired; /* per geom */
    LIST(link_pair) rules[PAIRED + 1];
    LIST(solid_body) bodies;
    int *body_numbers; /* per link: 1 + its place in `bodies`, or 0 */
} contact_reader;

static ikb_status index_geoms(contact_reader *self, ikb_error *error) {
    mjcf_builder *builder = self->builder;
    for (int i = 0; i < builder->geoms.count; i++) {
        const mjcf_geom *geom = &builder->geoms.items[i];
        named entry = {mjcf_attribute(geom->element.node, "name"), i};
        if (entry.name) {
            TRY(mjcf_scoped_name(&entry.name, builder, geom->scope, entry.name, geom->element.node,
                                 error));
            (void)TRY_APPEND(builder->memory, self->geom_names, entry);
        }
    }
    self->is_paired = TRY_NEW(builder->memory, bool, builder->geoms.count + 1);
    self->body_numbers = TRY_NEW(builder->memory, int, builder->links.count);
    TRY(arena_status(builder->memory, error));
    if (self->geom_names.count > 0) {
        names_sort(self->geom_names.items, (size_t)self->geom_names.count);
    }
    return IKB_OK;
}

static ikb_status read_rule(contact_reader *self, mjcf_scope scope, const mjcf_node *node,
                            ikb_error *error) {
    mjcf_builder *builder = self->builder;
    bool is_pair = mjcf_is(node, "pair");
    mjcf_name_list names = is_pair ? self->geom_names : builder->body_names;
    const char *keys[] = {is_pair ? "geom1" : "body1", is_pair ? "geom2" : "body2"};
    int ends[2];
    for (int i = 0; i < 2; i++) {
        TRY(mjcf_find_scoped(&ends[i], builder, names, scope, node, keys[i], error));
        if (ends[i] >= 0) {
            continue;
        }
        if (scope.model == builder->scopes.items[0].model && !scope.model->is_replicated) {
            MJCF_NOTICE(node, mjcf_attribute(node, keys[i]), "ignoring <%s>: there is no '%s'",
                        node->name, mjcf_attribute(node, keys[i]));
        }
        return IKB_OK;
    }
    for (int i = 0; i < 2 && is_pair; i++) {
        self->is_paired[ends[i]] = true;
        ends[i] = builder->geoms.items[ends[i]].body;
    }
    (void)TRY_APPEND(builder->memory, self->rules[is_pair ? PAIRED : EXCLUDED],
                     (link_pair){ends[0], ends[1]});
    return arena_status(builder->memory, error);
}

static ikb_status read_rules(contact_reader *self, ikb_error *error) {
    for (int s = 0; s < self->builder->scopes.count; s++) {
        mjcf_scope scope = self->builder->scopes.items[s];
        for (int i = 0; i < scope.model->contacts.count; i++) {
            const mjcf_node *node = scope.model->contacts.items[i];
            TRY(mjcf_step(self->builder, node, error));
            mjcf_check_name(node, node->name, MJCF_WORDS("pair", "exclude"));
            bool is_known = mjcf_is(node, "pair") || mjcf_is(node, "exclude");
            TRY(is_known ? read_rule(self, scope, node, error) : IKB_OK);
        }
    }
    return IKB_OK;
}

static ikb_status read_mask(uint32_t *mask, const mjcf_element *element, const char *name,
                            ikb_error *error) {
    double value = 1;
    TRY(mjcf_numbers(&value, 1, element, name, error));
    if (value != floor(value) || fabs(value) > UINT32_MAX) {
        return MJCF_FAIL(element->node, error, "%s must be a whole number of 32 bits", name);
    }
    *mask = (uint32_t)(int64_t)value;
    return IKB_OK;
}

static ikb_status add_geom(contact_reader *self, asset *into, int index, ikb_error *error) {
    const mjcf_geom *geom = &self->builder->geoms.items[index];
    uint32_t type = 1;
    uint32_t affinity = 1;
    ikb_error fault;
    bool is_sound = read_mask(&type, &geom->element, "contype", &fault) == IKB_OK &&
                    read_mask(&affinity, &geom->element, "conaffinity", &fault) == IKB_OK;
    if (is_sound && !type && !affinity && !self->is_paired[index]) {
        return IKB_OK;
    }
    link_shape *shape = &into->geometry.shapes[into->geometry.shape_count++];
    *shape = mjcf_shape_of(geom, &into->memory);
    shape->fault = is_sound ? shape->fault : text_print(&into->memory, "%s", fault.message);
    int *number = &self->body_numbers[geom->body];
    if (!*number) {
        if (!TRY_APPEND(self->builder->memory, self->bodies, (solid_body){geom->body})) {
            return FAIL_MEMORY(error);
        }
        *number = self->bodies.count;
    }
    self->bodies.items[*number - 1].types |= type;
    self->bodies.items[*number - 1].affinities |= affinity;
    return IKB_OK;
}

static bool passes_filters(const mjcf_builder *builder, solid_body first, solid_body second) {
    const mjcf_link *one = &builder->links.items[first.link];
    const mjcf_link *other = &builder->links.items[second.link];
    bool are_kin = one->weld != 0 && other->weld != 0 &&
                   (one->weld == other->weld_parent || other->weld == one->weld_parent);
    return one->weld != other->weld &&
           !(are_kin && builder->scopes.items[0].model->filters_parents) &&
           ((first.types & second.affinities) || (second.types & first.affinities));
}

static ikb_status list_excluded(const contact_reader *self, asset *into, ikb_error *error) {
    size_t count = (size_t)self->bodies.count;
    const solid_body *bodies = self->bodies.items;
    uint8_t *rules = TRY_NEW(self->builder->memory, uint8_t, count * count + 1);
    LIST(link_pair) excluded = {0};
    if (!rules) {
        return FAIL_MEMORY(error);
    }
    for (pair_rule rule = EXCLUDED; rule <= PAIRED; rule++) {
        for (int i = 0; i < self->rules[rule].count; i++) {
            size_t a = (size_t)self->body_numbers[self->rules[rule].items[i].first];
            size_t b = (size_t)self->body_numbers[self->rules[rule].items[i].second];
            if (a && b) {
                rules[(a - 1) * count + b - 1] = rules[(b - 1) * count + a - 1] = (uint8_t)rule;
            }
        }
    }
    for (size_t a = 0; a < count; a++) {
        for (size_t b = a + 1; b < count; b++) {
            pair_rule rule = rules[a * count + b];
            if (rule == EXCLUDED ||
                (rule == BY_FILTERS && !passes_filters(self->builder, bodies[a], bodies[b]))) {
                (void)TRY_APPEND(&into->memory, excluded,
                                 (link_pair){bodies[a].link, bodies[b].link});
            }
        }
    }
    into->geometry.excluded = excluded.items;
    into->geometry.excluded_count = excluded.count;
    return IKB_OK;
}

ikb_status mjcf_fill_geometry(asset *into, mjcf_builder *self, ikb_error *error) {
    contact_reader reader = {.builder = self};
    robot_geometry *geometry = &into->geometry;
    geometry->file = text_print(&into->memory, "%s", self->files.opened.items[0]->path);
    geometry->shapes = TRY_NEW(&into->memory, link_shape, self->geoms.count + 1);
    TRY(arena_status(&into->memory, error));
    TRY(index_geoms(&reader, error));
    TRY(read_rules(&reader, error));
    for (int i = 0; i < self->geoms.count; i++) {
        TRY(add_geom(&reader, into, i, error));
    }
    if (reader.bodies.count > IKB_PART_LIMIT) {
        geometry->shapes[0].fault =
            text_print(&into->memory, "%s: more bodies can collide than the limit of %d",
                       geometry->file, IKB_PART_LIMIT);
    } else {
        TRY(list_excluded(&reader, into, error));
    }
    return arena_status(&into->memory, error);
}
