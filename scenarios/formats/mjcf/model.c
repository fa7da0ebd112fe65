#include "scenarios/formats/mjcf/model.h"

#include "scenarios/formats/bounds.h"
#include "scenarios/formats/rotations.h"
#include "solvers/core/suggest.h"

/* Every geom may name a mesh that is not there, so the search for a near name is kept short. */
enum { MOST_COMPARED = 200 };

static ikb_status read_compiler(mjcf_model *self, const mjcf_node *node, ikb_error *error) {
    const mjcf_element settings = {node};
    int in_radians = self->radians_per_unit == 1;
    int is_global = 0;
    mjcf_check_attributes(node);
    TRY(mjcf_choice(&in_radians, &settings, "angle", MJCF_WORDS("degree", "radian"), error));
    TRY(mjcf_choice(&is_global, &settings, "coordinate", MJCF_WORDS("local", "global"), error));
    if (is_global) {
        return MJCF_FAIL(node, error,
                         "coordinate=\"global\" is not read; MuJoCo 2.3.3 and earlier can save the "
                         "model in local coordinates");
    }
    self->radians_per_unit = in_radians ? 1 : DEGREE;
    const char *order = mjcf_attribute(node, "eulerseq");
    if (order && (strlen(order) != 3 || strspn(order, "xyzXYZ") != 3)) {
        return MJCF_FAIL(node, error, "eulerseq must be three of x, y, z, X, Y and Z, not '%.80s'",
                         order);
    }
    self->euler_order = order ? order : self->euler_order;
    const char *folder = mjcf_attribute(node, "meshdir");
    folder = folder ? folder : mjcf_attribute(node, "assetdir");
    self->mesh_folder = folder ? folder : self->mesh_folder;
    TRY(mjcf_flag(&self->infers_limits, &settings, "autolimits", error));
    TRY(mjcf_flag(&self->aligns_free_bodies, &settings, "alignfree", error));
    return mjcf_flag(&self->strips_paths, &settings, "strippath", error);
}

static ikb_status read_option(mjcf_model *self, const mjcf_node *option, ikb_error *error) {
    const char *const *switches = MJCF_WORDS("disable", "enable");
    int filters = self->filters_parents;
    int couples = self->has_equalities;
    MJCF_EACH(flags, option) {
        TRY(mjcf_choice(&filters, &(mjcf_element){flags}, "filterparent", switches, error));
        TRY(mjcf_choice(&couples, &(mjcf_element){flags}, "equality", switches, error));
    }
    self->filters_parents = filters;
    self->has_equalities = couples;
    return IKB_OK;
}

static ikb_status add_defaults(mjcf_class *into, arena *memory, const mjcf_node *node,
                               ikb_error *error) {
    static const char *const kinds[] = {"joint", "geom", "site", "mesh", "equality"};
    for (mjcf_kind kind = MJCF_JOINT; kind < MJCF_NO_DEFAULTS; kind++) {
        if (!mjcf_is(node, kinds[kind])) {
            continue;
        }
        mjcf_element *layer = TRY_NEW(memory, mjcf_element, 1);
        if (!layer) {
            return FAIL_MEMORY(error);
        }
        if (++into->depth > MJCF_DEFAULT_LIMIT) {
            return MJCF_FAIL(node, error, "its class has more defaults than the limit of %d",
                             MJCF_DEFAULT_LIMIT);
        }
        mjcf_check_attributes(node);
        *layer = (mjcf_element){node, into->defaults[kind]};
        into->defaults[kind] = layer;
    }
    return IKB_OK;
}

/* A nested class starts as a copy of the class around it, wherever in that one it stands. */
static ikb_status read_class(mjcf_model *self, int index, const mjcf_node *node, ikb_error *error) {
    MJCF_EACH(child, node) {
        TRY(add_defaults(&self->classes.items[index], self->memory, child, error));
    }
    MJCF_EACH(child, node) {
        if (!mjcf_is(child, "default")) {
            continue;
        }
        named nested = {.index = self->classes.count};
        mjcf_class copy = self->classes.items[index];
        copy.node = child;
        TRY(mjcf_require(&nested.name, child, "class", error));
        if (!TRY_APPEND(self->memory, self->classes, copy) ||
            !TRY_APPEND(self->memory, self->class_names, nested)) {
            return FAIL_MEMORY(error);
        }
        TRY(read_class(self, nested.index, child, error));
    }
    return IKB_OK;
}

static ikb_status read_main_class(mjcf_model *self, const mjcf_node *node, ikb_error *error) {
    const char *name = mjcf_attribute(node, "class");
    if (name && *name && strcmp(name, "main") != 0) {
        return MJCF_FAIL(node, error,
                         "the outermost class is always 'main'; put '%.80s' inside a <default>",
                         name);
    }
    return read_class(self, 0, node, error);
}

/* A mesh without a name goes by that of its file, less the folder and the ending. */
static const char *mesh_name(arena *memory, const mjcf_node *node) {
    const char *name = mjcf_attribute(node, "name");
    const char *file = mjcf_attribute(node, "file");
    if ((name && *name) || !file) {
        return name ? name : "";
    }
    file = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    const char *ending = strrchr(file, '.');
    return text_print(memory, "%.*s", (int)(ending ? (size_t)(ending - file) : strlen(file)), file);
}

static ikb_status read_assets(mjcf_model *self, const mjcf_node *section, ikb_error *error) {
    MJCF_EACH(node, section) {
        if (mjcf_is(node, "mesh")) {
            (void)TRY_APPEND(self->memory, self->mesh_names,
                             (named){mesh_name(self->memory, node), self->meshes.count});
            (void)TRY_APPEND(self->memory, self->meshes, node);
        } else if (mjcf_is(node, "model")) {
            (void)TRY_APPEND(self->memory, self->submodels, node);
        }
    }
    return arena_status(self->memory, error);
}

static void warn_of_tendon_limits(const mjcf_node *section) {
    MJCF_EACH(tendon, section) {
        const char *name = mjcf_attribute(tendon, "name");
        if (mjcf_attribute(tendon, "range")) {
            MJCF_NOTICE(tendon, name ? name : "", "the range of tendon '%s' is not modelled",
                        name ? name : "");
        }
    }
}

static ikb_status read_section(mjcf_model *self, const mjcf_node *section, ikb_error *error) {
    mjcf_check_name(section, section->name,
                    MJCF_WORDS("worldbody", "compiler", "option", "default", "asset", "equality",
                               "contact", "tendon", "actuator", "sensor", "keyframe", "visual",
                               "size", "statistic", "custom", "extension", "deformable"));
    if (mjcf_is(section, "tendon")) {
        warn_of_tendon_limits(section);
    }
    mjcf_node_list *rules = mjcf_is(section, "equality")  ? &self->equalities
                            : mjcf_is(section, "contact") ? &self->contacts
                                                          : NULL;
    for (const mjcf_node *rule = section->first; rules && rule; rule = rule->next) {
        (void)TRY_APPEND(self->memory, *rules, rule);
    }
    return mjcf_is(section, "compiler")  ? read_compiler(self, section, error)
           : mjcf_is(section, "option")  ? read_option(self, section, error)
           : mjcf_is(section, "default") ? read_main_class(self, section, error)
           : mjcf_is(section, "asset")   ? read_assets(self, section, error)
                                         : arena_status(self->memory, error);
}

static const named *sort_names(mjcf_name_list names) {
    return names.count > 0 ? names_sort(names.items, (size_t)names.count) : NULL;
}

ikb_status mjcf_model_read(mjcf_model *self, arena *memory, const mjcf_node *root,
                           ikb_error *error) {
    *self = (mjcf_model){memory,
                         root,
                         DEGREE,
                         "xyz",
                         "",
                         .infers_limits = true,
                         .filters_parents = true,
                         .has_equalities = true};
    if (!LIST_EXTEND(memory, self->classes, 1) ||
        !TRY_APPEND(memory, self->class_names, (named){"main", 0})) {
        return FAIL_MEMORY(error);
    }
    MJCF_EACH(section, root) {
        TRY(read_section(self, section, error));
    }
    const named *again = sort_names(self->class_names);
    if (again) {
        return MJCF_FAIL(self->classes.items[again->index].node, error, "duplicate class '%.200s'",
                         again->name);
    }
    sort_names(self->mesh_names);
    self->attached = TRY_NEW(memory, mjcf_model *, self->submodels.count + 1);
    return arena_status(memory, error);
}

ikb_status mjcf_look_up(int *index, mjcf_name_list names, const char *name, const char *what,
                        const mjcf_node *node, ikb_error *error) {
    const named *found =
        names.count > 0 ? names_find(names.items, (size_t)names.count, name) : NULL;
    if (found) {
        *index = found->index;
        return IKB_OK;
    }
    suggestion nearest = {.typed = name};
    for (int i = 0; i < names.count && i < MOST_COMPARED; i++) {
        suggestion_offer(&nearest, names.items[i].name);
    }
    error_set(error, "there is no %s '%.200s'", what, name);
    suggestion_append(error, &nearest);
    mjcf_locate(node, error);
    return IKB_BAD_INPUT;
}

ikb_status mjcf_element_of(mjcf_element *element, const mjcf_model *model, const mjcf_node *node,
                           mjcf_kind kind, ikb_error *error) {
    const mjcf_node *naming = node;
    const char *name = mjcf_attribute(node, "class");
    while (!name && naming->parent) {
        naming = naming->parent;
        name = mjcf_attribute(naming, "childclass");
    }
    int index = 0;
    TRY(name ? mjcf_look_up(&index, model->class_names, name, "class", naming, error) : IKB_OK);
    *element = (mjcf_element){node, model->classes.items[index].defaults[kind]};
    return IKB_OK;
}
