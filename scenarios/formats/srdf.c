#include "scenarios/formats/srdf.h"

#include <stdlib.h>

#include "base/text_file.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/xml.h"
#include "solvers/core/suggest.h"

enum { DEFAULTS, ENABLED, DISABLED, RULE_KIND_COUNT };

static const char *const rule_elements[] = {[DEFAULTS] = "disable_default_collisions",
                                            [ENABLED] = "enable_collisions",
                                            [DISABLED] = "disable_collisions"};

static const char *const other_elements[] = {"group",         "group_state",   "end_effector",
                                             "virtual_joint", "passive_joint", "joint_property"};

typedef struct srdf_reader {
    arena *memory;
    const char *path;
    notice_list notices;
    pair_rule_list rules[RULE_KIND_COUNT];
} srdf_reader;

static ikb_status refuse_xacro(const srdf_reader *reader, ikb_error *error) {
    return FAIL(error, IKB_BAD_INPUT,
                "this is unexpanded xacro; expand it first with: xacro '%s' > robot.srdf",
                reader->path);
}

static ikb_status read_link(const char **link, srdf_reader *reader, const xml_element *element,
                            const char *attribute, ikb_error *error) {
    const char *name = xml_attribute(element->attributes, attribute);
    if (!name || !*name) {
        return FAIL(error, IKB_BAD_INPUT, "<%s> has no %s", element->name, attribute);
    }
    if (strstr(name, "${") || strstr(name, "$(")) {
        return refuse_xacro(reader, error);
    }
    *link = text_print(reader->memory, "%s", name);
    return arena_status(reader->memory, error);
}

static ikb_status read_rule(srdf_reader *reader, const xml_element *element, int kind,
                            ikb_error *error) {
    pair_rule rule = {.is_checked = kind == ENABLED, .source = reader->path, .line = element->line};
    if (reader->rules[kind].count == PAIR_RULE_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "more <%s> than the limit of %d", element->name,
                    PAIR_RULE_LIMIT);
    }
    TRY(read_link(&rule.first, reader, element, kind == DEFAULTS ? "link" : "link1", error));
    TRY(kind == DEFAULTS ? IKB_OK : read_link(&rule.second, reader, element, "link2", error));
    return TRY_APPEND(reader->memory, reader->rules[kind], rule) ? IKB_OK : FAIL_MEMORY(error);
}

static ikb_status open_in_robot(srdf_reader *reader, const xml_element *element, ikb_error *error) {
    suggestion nearest = {.typed = element->name};
    for (int kind = 0; kind < RULE_KIND_COUNT; kind++) {
        if (strcmp(element->name, rule_elements[kind]) == 0) {
            return read_rule(reader, element, kind, error);
        }
        suggestion_offer(&nearest, rule_elements[kind]);
    }
    if (strcmp(element->name, "link") == 0 || strcmp(element->name, "joint") == 0) {
        return FAIL(error, IKB_BAD_INPUT, "<%s> belongs in a URDF, and this should be an SRDF",
                    element->name);
    }
    for (size_t i = 0; i < COUNT_OF(other_elements); i++) {
        if (strcmp(element->name, other_elements[i]) == 0) {
            return IKB_OK;
        }
    }
    ikb_error advice = {""};
    suggestion_append(&advice, &nearest);
    notices_add(&reader->notices, element->line, element->name, "ignoring <%.80s>%s", element->name,
                advice.message);
    return IKB_OK;
}

static ikb_status open_element(void *context, const xml_element *element, ikb_error *error) {
    srdf_reader *reader = context;
    if (element->depth == 1 && strcmp(element->name, "robot") != 0) {
        return FAIL(error, IKB_BAD_INPUT, "an SRDF file starts with <robot>, not <%.80s>",
                    element->name);
    }
    if (strncmp(element->name, "xacro:", strlen("xacro:")) == 0) {
        return refuse_xacro(reader, error);
    }
    return element->depth == 2 ? open_in_robot(reader, element, error) : IKB_OK;
}

ikb_status srdf_read(pair_rule_list *rules, arena *memory, const char *path, ikb_error *error) {
    source file = {.path = path};
    srdf_reader reader = {.memory = memory, .path = path};
    TRY(text_read_file(&file.bytes, &file.length, path, error));
    ikb_status status =
        xml_walk(&file, &(xml_visitor){"robot", &reader, open_element}, &reader.notices, error);
    free(file.bytes);
    TRY(notices_finish(&reader.notices, path, status, error));
    for (int kind = 0; kind < RULE_KIND_COUNT; kind++) {
        for (int i = 0; i < reader.rules[kind].count; i++) {
            (void)TRY_APPEND(memory, *rules, reader.rules[kind].items[i]);
        }
    }
    return arena_status(memory, error);
}
