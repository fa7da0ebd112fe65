/* Reads the links and joints out of a URDF file's XML. */
#include <stdlib.h>
#include <strings.h>

#include "base/numbers.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/rotations.h"
#include "scenarios/formats/urdf.h"
#include "scenarios/formats/xml.h"
#include "solvers/core/error.h"
#include "solvers/core/suggest.h"

typedef struct xml_reader {
    urdf_document *document;
    ikb_error *error;
    int depth;
    long line;
    urdf_joint *joint;    /* the one that is open, or NULL */
    unsigned parts_seen;  /* a bit for each of its elements */
    bool has_quaternions; /* the file's version does */
    const char *element;  /* the one being read, with its attributes */
    const char **attributes;
} xml_reader;

#define NOTICE(reader, ...) notices_add(&(reader)->document->notices, (reader)->line, __VA_ARGS__)

ikb_status urdf_refuse_xacro(const char *path, ikb_error *error) {
    return FAIL(error, IKB_BAD_INPUT,
                "this is unexpanded xacro; expand it first with: xacro '%s' > robot.urdf", path);
}

/* Gives NULL for an attribute that is absent. */
static ikb_status find_attribute(const char **value, const xml_reader *reader, const char *name) {
    *value = xml_attribute(reader->attributes, name);
    bool unexpanded = *value && (strstr(*value, "${") || strstr(*value, "$("));
    return unexpanded ? urdf_refuse_xacro(reader->document->path, reader->error) : IKB_OK;
}

static ikb_status need_attribute(const char **value, const xml_reader *reader, const char *name) {
    TRY(find_attribute(value, reader, name));
    if (!*value || !**value) {
        return FAIL(reader->error, IKB_BAD_INPUT, "<%s> has no %s", reader->element, name);
    }
    return IKB_OK;
}

static ikb_status copy_attribute(char **copy, const xml_reader *reader, const char *name) {
    const char *value;
    TRY(need_attribute(&value, reader, name));
    *copy = text_print(reader->document->memory, "%s", value);
    return *copy ? IKB_OK : FAIL_MEMORY(reader->error);
}

/* Leaves `values` alone if the attribute is absent. */
static ikb_status read_numbers(double *values, int count, xml_reader *reader, const char *name) {
    const char *text;
    TRY(find_attribute(&text, reader, name));
    if (text && xml_split_numbers(values, count, text) != count) {
        return FAIL(reader->error, IKB_BAD_INPUT, "<%s> %s must be %d finite number%s, not '%.80s'",
                    reader->element, name, count, count > 1 ? "s between spaces" : "", text);
    }
    if (text && strchr(text, ',')) {
        NOTICE(reader, "", "reading the commas in numbers as decimal points, as in '%s'", text);
    }
    return IKB_OK;
}

static ikb_status read_quaternion(xml_reader *reader) {
    const char *name = reader->joint->name;
    const char *quaternion;
    const char *angles;
    TRY(find_attribute(&quaternion, reader, "quat_xyzw"));
    TRY(find_attribute(&angles, reader, "rpy"));
    if (quaternion && angles) {
        NOTICE(reader, name,
               "joint '%s' has both rpy and quat_xyzw; using quat_xyzw, where tools for URDF 1.0 "
               "use rpy",
               name);
    } else if (quaternion && !reader->has_quaternions) {
        NOTICE(reader, name,
               "joint '%s': using quat_xyzw, which tools for URDF 1.0 ignore; write rpy, or "
               "<robot version=\"1.1\">",
               name);
    }
    return read_numbers(reader->joint->joint.origin.rotation, 4, reader, "quat_xyzw");
}

static ikb_status read_origin(xml_reader *reader) {
    ikb_transform *origin = &reader->joint->joint.origin;
    double angles[3] = {0, 0, 0};
    TRY(read_numbers(origin->position, 3, reader, "xyz"));
    TRY(read_numbers(angles, 3, reader, "rpy"));
    quat_write(origin->rotation, quat_from_rpy(angles));
    return read_quaternion(reader);
}

static ikb_status read_parent(xml_reader *reader) {
    return copy_attribute(&reader->joint->parent, reader, "link");
}

static ikb_status read_child(xml_reader *reader) {
    return copy_attribute(&reader->joint->child, reader, "link");
}

static ikb_status read_axis(xml_reader *reader) {
    ikb_joint *joint = &reader->joint->joint;
    if (!joint_is_scalar(joint)) {
        return IKB_OK;
    }
    double axis[3] = {1, 0, 0};
    TRY(read_numbers(axis, 3, reader, "xyz"));
    if (!isnormal(vec3_length(vec3_read(axis)))) {
        return FAIL(reader->error, IKB_BAD_INPUT, "its axis is zero, or too long to normalise");
    }
    memcpy(joint->axis, axis, sizeof axis);
    return IKB_OK;
}

/* `open` is the infinity that means no limit on this side. */
static ikb_status read_bound(double *bound, xml_reader *reader, const char *name, double open) {
    const char *text;
    TRY(find_attribute(&text, reader, name));
    if (text && text_to_number(bound, text) && *bound == open) {
        return IKB_OK;
    }
    *bound = 0;
    return read_numbers(bound, 1, reader, name);
}

/* Exporters write 0 or -1 for a velocity that nobody gave. No task fails for want of one. */
static ikb_status read_velocity(xml_reader *reader) {
    ikb_joint *joint = &reader->joint->joint;
    const char *name = reader->joint->name;
    const char *text;
    double speed = 0;
    TRY(find_attribute(&text, reader, "velocity"));
    if (!text || !joint_is_scalar(joint) || reader->joint->planar) {
        return IKB_OK;
    }
    if (!xml_split_numbers(&speed, 1, text) && !text_to_number(&speed, text)) {
        NOTICE(reader, name, "joint '%s' has no speed limit, since its velocity is '%.80s'", name,
               text);
    }
    joint->max_speed = speed > 0 ? speed : HUGE_VAL;
    return IKB_OK;
}

static ikb_status read_limit(xml_reader *reader) {
    TRY(read_velocity(reader));
    if (!reader->joint->takes_limits) {
        return IKB_OK;
    }
    double lower;
    double upper;
    TRY(read_bound(&lower, reader, "lower", -HUGE_VAL));
    TRY(read_bound(&upper, reader, "upper", HUGE_VAL));
    if (lower > upper) {
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "its lower limit, %g, is above its upper limit, %g", lower, upper);
    }
    reader->joint->has_limits = true;
    reader->joint->joint.lower = lower;
    reader->joint->joint.upper = upper;
    return IKB_OK;
}

static ikb_status read_mimic(xml_reader *reader) {
    urdf_joint *joint = reader->joint;
    if (joint->joint.kind == IKB_FIXED) {
        return IKB_OK;
    }
    TRY(copy_attribute(&joint->leader, reader, "joint"));
    TRY(read_numbers(&joint->joint.multiplier, 1, reader, "multiplier"));
    return read_numbers(&joint->joint.offset, 1, reader, "offset");
}

typedef struct joint_part {
    const char *element;
    ikb_status (*read)(xml_reader *reader); /* NULL where it has no bearing on kinematics */
    const char *attributes[8];
    bool only_moves; /* a fault in it leaves the rest pose whole */
} joint_part;

static const joint_part joint_parts[] = {
    {"origin", read_origin, {"xyz", "rpy", "quat_xyzw"}},
    {"parent", read_parent, {"link"}},
    {"child", read_child, {"link"}},
    {"axis", read_axis, {"xyz"}, true},
    {"limit",
     read_limit,
     {"lower", "upper", "effort", "velocity", "acceleration", "deceleration", "jerk"},
     true},
    {"mimic", read_mimic, {"joint", "multiplier", "offset"}},
    {"calibration"},
    {"dynamics"},
    {"safety_controller"}};

/* A misspelt name would otherwise leave a default in place, unseen. Prefixed names are others'. */
static void warn_if_unknown(const xml_reader *reader, const char *name, const char *const *known) {
    suggestion nearest = {.typed = name};
    for (; *known; known++) {
        if (strcmp(*known, name) == 0) {
            return;
        }
        suggestion_offer(&nearest, *known);
    }
    if (!strchr(name, ':')) {
        ikb_error advice = {""};
        suggestion_append(&advice, &nearest);
        NOTICE(reader, name, "joint '%s': ignoring '%s', which URDF does not have there%s",
               reader->joint->name, name, advice.message);
    }
}

/* Keeps a failure for the task that uses the open joint, if there ever is one. */
static ikb_status read_or_defer(xml_reader *reader, const joint_part *part) {
    ikb_error *error = reader->error;
    ikb_error fault;
    reader->error = &fault;
    ikb_status status = part->read(reader);
    reader->error = error;
    if (status != IKB_OK) {
        reader->joint->fault = text_print(reader->document->memory, "%s", fault.message);
    }
    return arena_status(reader->document->memory, reader->error);
}

static ikb_status read_joint_part(xml_reader *reader) {
    const char *elements[COUNT_OF(joint_parts) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(joint_parts); i++) {
        const joint_part *part = &joint_parts[i];
        elements[i] = part->element;
        if (!part->read || strcmp(part->element, reader->element) != 0) {
            continue;
        }
        if (reader->parts_seen & 1U << i) {
            NOTICE(reader, reader->joint->name, "joint '%s': ignoring a second <%s>",
                   reader->joint->name, part->element);
            return IKB_OK;
        }
        reader->parts_seen |= 1U << i;
        for (const char **each = reader->attributes; *each; each += 2) {
            warn_if_unknown(reader, *each, part->attributes);
        }
        return part->only_moves ? read_or_defer(reader, part) : part->read(reader);
    }
    warn_if_unknown(reader, reader->element, elements);
    return IKB_OK;
}

static ikb_status read_joint_type(urdf_joint *joint, xml_reader *reader) {
    static const struct {
        const char *name;
        ikb_joint_kind kind;
        bool takes_limits, planar;
    } types[] = {{"revolute", IKB_HINGE, true},   {"continuous", IKB_HINGE},
                 {"prismatic", IKB_SLIDER, true}, {"fixed", IKB_FIXED},
                 {"floating", IKB_FLOATING},      {"planar", IKB_HINGE, false, true},
                 {"spherical", IKB_BALL}};
    suggestion nearest = {0};
    TRY(need_attribute(&nearest.typed, reader, "type"));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (strcasecmp(types[i].name, nearest.typed) == 0) {
            joint->joint.kind = types[i].kind;
            joint->takes_limits = types[i].takes_limits;
            joint->planar = types[i].planar;
            return IKB_OK;
        }
        suggestion_offer(&nearest, types[i].name);
    }
    error_set(reader->error, "there is no joint type '%.80s'", nearest.typed);
    suggestion_append(reader->error, &nearest);
    return IKB_BAD_INPUT;
}

static ikb_status open_joint(xml_reader *reader) {
    urdf_joint *joint = LIST_EXTEND(reader->document->memory, reader->document->joints, 1);
    if (!joint) {
        return FAIL_MEMORY(reader->error);
    }
    *joint = (urdf_joint){.line = reader->line, .joint = ikb_default_joint()};
    TRY(copy_attribute(&joint->name, reader, "name"));
    reader->joint = joint;
    reader->parts_seen = 0;
    return read_joint_type(joint, reader);
}

static ikb_status open_link(xml_reader *reader) {
    urdf_link *link = LIST_EXTEND(reader->document->memory, reader->document->links, 1);
    if (!link) {
        return FAIL_MEMORY(reader->error);
    }
    link->line = reader->line;
    return copy_attribute(&link->name, reader, "name");
}

static ikb_status open_robot(xml_reader *reader) {
    if (strcmp(reader->element, "robot") != 0) {
        return FAIL(reader->error, IKB_BAD_INPUT,
                    "a URDF file starts with <robot>, and MJCF with <mujoco>, not <%.80s>",
                    reader->element);
    }
    const char *version;
    TRY(find_attribute(&version, reader, "version"));
    reader->has_quaternions = version && strverscmp(version, "1.1") >= 0;
    return IKB_OK;
}

/* ROS passes over these as it does over any unknown element. In a joint, one may be its origin. */
static ikb_status skip_xacro(xml_reader *reader) {
    urdf_document *document = reader->document;
    if (reader->joint) {
        return urdf_refuse_xacro(document->path, reader->error);
    }
    if (reader->depth == 2 && !document->xacro_line) {
        document->xacro_line = reader->line;
    }
    NOTICE(reader, reader->element,
           "ignoring <%.80s>; if it stands for links or joints, expand the file with xacro",
           reader->element);
    return IKB_OK;
}

static ikb_status open_element(xml_reader *reader) {
    const char *element = reader->element;
    const urdf_document *document = reader->document;
    if (document->links.count > RIG_JOINT_LIMIT || document->joints.count > RIG_JOINT_LIMIT) {
        return FAIL(reader->error, IKB_BAD_INPUT, "more links or joints than the limit of %d",
                    RIG_JOINT_LIMIT);
    }
    if (reader->depth == 1) {
        return open_robot(reader);
    }
    if (strncmp(element, "xacro:", strlen("xacro:")) == 0) {
        return skip_xacro(reader);
    }
    if (reader->depth == 2 && strcmp(element, "link") == 0) {
        return open_link(reader);
    }
    if (reader->depth == 2 && strcmp(element, "joint") == 0) {
        return open_joint(reader);
    }
    return reader->depth == 3 && reader->joint ? read_joint_part(reader) : IKB_OK;
}

static ikb_status on_open(void *context, const xml_element *element, ikb_error *error) {
    xml_reader *reader = context;
    reader->depth = element->depth;
    reader->line = element->line;
    reader->element = element->name;
    reader->attributes = element->attributes;
    ikb_status status = open_element(reader);
    if (status != IKB_OK && reader->joint) {
        error_prefix(error, "joint '%s': ", reader->joint->name);
    }
    if (status == IKB_OK) {
        urdf_shapes_open(reader->document, element);
    }
    return status;
}

static void on_close(void *context, int depth) {
    xml_reader *reader = context;
    urdf_shapes_close(reader->document, depth);
    if (depth <= 2) {
        reader->joint = NULL;
    }
}

ikb_status urdf_document_read(urdf_document *document, arena *memory, source *file,
                              ikb_error *error) {
    *document = (urdf_document){.memory = memory, .path = file->path};
    xml_reader reader = {.document = document, .error = error};
    return xml_walk(file, &(xml_visitor){"robot", &reader, on_open, on_close}, &document->notices,
                    error);
}
