/* Reads the <collision> elements of a URDF file's links. Only a lack of memory fails here. */
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/urdf.h"
#include "solvers/core/error.h"

enum { COLLISION_DEPTH = 3 }; /* robot, link, collision */

/* Leaves `values` alone if the attribute is absent. */
static ikb_status read_numbers(double *values, int count, const xml_element *element,
                               const char *name, ikb_error *fault) {
    const char *text = xml_attribute(element->attributes, name);
    if (text && xml_split_numbers(values, count, text) != count) {
        return FAIL(fault, IKB_BAD_INPUT, "<%s> %s must be %d finite number%s, not '%.80s'",
                    element->name, name, count, count > 1 ? "s between spaces" : "", text);
    }
    return IKB_OK;
}

static ikb_status read_sizes(double *sizes, int count, const xml_element *element, const char *name,
                             double scale, ikb_error *fault) {
    if (!xml_attribute(element->attributes, name)) {
        return FAIL(fault, IKB_BAD_INPUT, "<%s> has no %s", element->name, name);
    }
    TRY(read_numbers(sizes, count, element, name, fault));
    for (int i = 0; i < count; i++) {
        if (sizes[i] < 0) {
            return FAIL(fault, IKB_BAD_INPUT, "<%s> has a negative %s", element->name, name);
        }
        sizes[i] *= scale;
    }
    return IKB_OK;
}

static ikb_status read_origin(ikb_transform *origin, const xml_element *element, ikb_error *fault) {
    for (const char **each = element->attributes; *each; each += 2) {
        if (strcmp(*each, "xyz") != 0 && strcmp(*each, "rpy") != 0 &&
            strcmp(*each, "quat_xyzw") != 0 && !strchr(*each, ':')) {
            return FAIL(fault, IKB_BAD_INPUT, "<origin> takes xyz and rpy, not '%.80s'", *each);
        }
    }
    double angles[3] = {0, 0, 0};
    TRY(read_numbers(origin->position, 3, element, "xyz", fault));
    TRY(read_numbers(angles, 3, element, "rpy", fault));
    quat_write(origin->rotation, quat_from_rpy(angles));
    TRY(read_numbers(origin->rotation, 4, element, "quat_xyzw", fault));
    if (!quat_is_usable(quat_read(origin->rotation))) {
        return FAIL(fault, IKB_BAD_INPUT, "quat_xyzw is no rotation");
    }
    quat_write(origin->rotation, quat_unit(quat_read(origin->rotation)));
    return IKB_OK;
}

static ikb_status read_mesh(link_shape *out, arena *memory, const xml_element *element,
                            ikb_error *fault) {
    const char *name = xml_attribute(element->attributes, "filename");
    if (!name || !*name) {
        return FAIL(fault, IKB_BAD_INPUT, "<mesh> has no filename");
    }
    out->mesh = text_print(memory, "%s", name);
    vec3_write(out->mesh_scale, (vec3){1, 1, 1});
    return read_numbers(out->mesh_scale, 3, element, "scale", fault);
}

static ikb_status read_solid(link_shape *out, arena *memory, const xml_element *element,
                             ikb_error *fault) {
    const char *name = element->name;
    ikb_shape *shape = &out->shape;
    if (shape->kind != IKB_NO_SHAPE || out->mesh) {
        return FAIL(fault, IKB_BAD_INPUT, "<%.80s> is a second shape in one <collision>", name);
    }
    if (strcmp(name, "mesh") == 0) {
        return read_mesh(out, memory, element, fault);
    }
    if (strcmp(name, "box") == 0) {
        shape->kind = IKB_BOX;
        return read_sizes(shape->half, 3, element, "size", 0.5, fault);
    }
    bool is_capsule = strcmp(name, "capsule") == 0 || strcmp(name, "drake:capsule") == 0;
    if (is_capsule || strcmp(name, "cylinder") == 0) {
        shape->kind = is_capsule ? IKB_CAPSULE : IKB_CYLINDER;
        TRY(read_sizes(&shape->half[2], 1, element, "length", 0.5, fault));
    } else if (strcmp(name, "sphere") == 0) {
        shape->kind = IKB_SPHERE;
    } else {
        return FAIL(fault, IKB_BAD_INPUT, "<%.80s> is no sphere, capsule, box, cylinder or mesh",
                    name);
    }
    return read_sizes(&shape->radius, 1, element, "radius", 1, fault);
}

static ikb_status read_inside(urdf_shapes *self, arena *memory, const xml_element *element,
                              ikb_error *fault) {
    link_shape *open = &self->list.items[self->list.count - 1];
    if (strncmp(element->name, "xacro:", strlen("xacro:")) == 0) {
        return FAIL(fault, IKB_BAD_INPUT, "<%.80s> is unexpanded xacro", element->name);
    }
    if (element->depth == COLLISION_DEPTH + 1) {
        self->in_geometry = strcmp(element->name, "geometry") == 0;
        return strcmp(element->name, "origin") == 0
                   ? read_origin(&open->shape.frame, element, fault)
                   : IKB_OK;
    }
    return self->in_geometry && element->depth == COLLISION_DEPTH + 2
               ? read_solid(open, memory, element, fault)
               : IKB_OK;
}

static void record_fault(urdf_document *document, long line, const char *cause) {
    link_shape *open = &document->shapes.list.items[document->shapes.list.count - 1];
    if (!open->fault) {
        open->fault = text_print(document->memory, "%s:%ld: link '%s': %s", document->path, line,
                                 document->links.items[open->joint].name, cause);
    }
}

void urdf_shapes_open(urdf_document *document, const xml_element *element) {
    urdf_shapes *self = &document->shapes;
    ikb_error fault;
    if (element->depth == COLLISION_DEPTH - 1) {
        self->in_link = strcmp(element->name, "link") == 0;
    } else if (self->open_line > 0) {
        if (read_inside(self, document->memory, element, &fault) != IKB_OK) {
            record_fault(document, element->line, fault.message);
        }
    } else if (self->in_link && element->depth == COLLISION_DEPTH &&
               strcmp(element->name, "collision") == 0) {
        link_shape added = {.joint = document->links.count - 1, .shape.frame.rotation[3] = 1};
        self->open_line = TRY_APPEND(document->memory, self->list, added) ? element->line : 0;
    }
}

void urdf_shapes_close(urdf_document *document, int depth) {
    urdf_shapes *self = &document->shapes;
    if (depth != COLLISION_DEPTH || self->open_line == 0) {
        return;
    }
    const link_shape *open = &self->list.items[self->list.count - 1];
    if (open->shape.kind == IKB_NO_SHAPE && !open->mesh) {
        record_fault(document, self->open_line, "<collision> has no shape in a <geometry>");
    }
    self->open_line = 0;
}

ikb_status urdf_shapes_keep(asset *self, const urdf_document *document, ikb_error *error) {
    robot_geometry *geometry = &self->geometry;
    geometry->file = text_print(&self->memory, "%s", document->path);
    geometry->shapes = TRY_NEW(&self->memory, link_shape, document->shapes.list.count);
    for (int i = 0; geometry->shapes && i < document->shapes.list.count; i++) {
        link_shape kept = document->shapes.list.items[i];
        kept.joint = ikb_rig_find_link(self->rig, document->links.items[kept.joint].name);
        kept.mesh = kept.mesh ? text_print(&self->memory, "%s", kept.mesh) : NULL;
        kept.fault = kept.fault ? text_print(&self->memory, "%s", kept.fault) : NULL;
        geometry->shapes[geometry->shape_count++] = kept;
    }
    TRY(arena_status(document->memory, error));
    return arena_status(&self->memory, error);
}
