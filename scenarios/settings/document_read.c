/* Builds a tree of settings from libyaml's events. */
#include <stdlib.h>
#include <yaml.h>

#include "base/text_file.h"
#include "scenarios/settings/document.h"

enum {
    DEPTH_LIMIT = 64,
    KEY_LIMIT = 2000, /* in one map */
    VALUE_LIMIT = 1000000,
    ANCHOR_LIMIT = 1000,
    BLOCK_BYTES = 8192,
    ALIASED_VALUE_LIMIT = 100000,
    ALIASED_BYTE_LIMIT = 16 << 20
};

typedef struct anchor {
    const char *name;
    const setting *value;
    struct anchor *older;
} anchor;

typedef struct yaml_reader {
    yaml_parser_t parser;
    yaml_event_t event; /* the current one */
    setting place;      /* of the event */
    const char *text;
    arena *memory;
    char *spare; /* the unused end of a block of that memory */
    size_t spare_bytes;
    anchor *anchors;
    int anchor_count, value_count, aliased_values;
    size_t aliased_bytes;
    ikb_error *error;
} yaml_reader;

/* Zeroed. A call of the allocator for each value would cost more than parsing it does. */
static void *take_bytes(yaml_reader *reader, size_t bytes) {
    bytes = (bytes + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *);
    if (!reader->spare || bytes > reader->spare_bytes) {
        reader->spare_bytes = most_of(bytes, BLOCK_BYTES);
        reader->spare = TRY_NEW(reader->memory, char, reader->spare_bytes);
    }
    char *taken = reader->spare;
    if (taken) {
        reader->spare += bytes;
        reader->spare_bytes -= bytes;
    }
    return taken;
}

/* What editors and web pages leave in a file, which libyaml's own message does not name. */
static const char *likely_cause(const char *text, size_t line) {
    if (strstr(text, ":\u00a0") || strstr(text, "\u00a0:") || strstr(text, "\n\u00a0")) {
        return "; replace the file's no-break spaces with plain ones";
    }
    for (size_t at = 1; at < line && strchr(text, '\n'); at++) {
        text = strchr(text, '\n') + 1;
    }
    if (text[strspn(text, " ")] == '\t') {
        return "; indent with spaces, not tabs";
    }
    if (strncmp(text, "```", 3) == 0) {
        return "; remove the Markdown fence";
    }
    return "";
}

static ikb_status refuse_syntax(yaml_reader *reader) {
    const yaml_parser_t *parser = &reader->parser;
    if (parser->error == YAML_MEMORY_ERROR) {
        return FAIL_MEMORY(reader->error);
    }
    /* A fault in the encoding comes with an offset, and any other with a line. */
    size_t line = parser->problem_mark.line + 1;
    bool in_encoding = parser->error == YAML_READER_ERROR;
    for (size_t i = 0; in_encoding && i < parser->problem_offset && reader->text[i]; i++) {
        line += reader->text[i] == '\n';
    }
    error_set(reader->error, "%s:%zu: not valid YAML: %s", reader->place.source, line,
              parser->problem);
    if (parser->context && parser->context_mark.line + 1 != line) {
        error_append(reader->error, " (%s at line %zu)", parser->context,
                     parser->context_mark.line + 1);
    }
    error_append(reader->error, "%s", likely_cause(reader->text, line));
    return IKB_BAD_INPUT;
}

static ikb_status advance(yaml_reader *reader) {
    yaml_event_delete(&reader->event);
    if (!yaml_parser_parse(&reader->parser, &reader->event)) {
        return refuse_syntax(reader);
    }
    reader->place.line = (int)reader->event.start_mark.line + 1;
    return IKB_OK;
}

static ikb_status refuse_depth(yaml_reader *reader) {
    return SETTING_FAIL(&reader->place, reader->error, "values are nested more than %d deep",
                        DEPTH_LIMIT);
}

/* Counts what an alias would add, before any of it is copied. */
static ikb_status charge_alias(yaml_reader *reader, const setting *value, int depth) {
    if (depth > DEPTH_LIMIT) {
        return refuse_depth(reader);
    }
    reader->aliased_bytes += value->text ? strlen(value->text) : 0;
    reader->aliased_bytes += value->key ? strlen(value->key) : 0;
    if (++reader->aliased_values > ALIASED_VALUE_LIMIT ||
        reader->aliased_bytes > ALIASED_BYTE_LIMIT) {
        return SETTING_FAIL(&reader->place, reader->error,
                            "aliases expand to more than %d values or %d MB", ALIASED_VALUE_LIMIT,
                            ALIASED_BYTE_LIMIT >> 20);
    }
    SETTING_EACH(child, value) {
        TRY(charge_alias(reader, child, depth + 1));
    }
    return IKB_OK;
}

static ikb_status read_alias(setting **out, yaml_reader *reader, int depth) {
    const char *name = (const char *)reader->event.data.alias.anchor;
    const anchor *found = reader->anchors;
    while (found && strcmp(found->name, name) != 0) {
        found = found->older;
    }
    if (!found) {
        return SETTING_FAIL(&reader->place, reader->error,
                            "the alias '*%.80s' has no finished anchor before it", name);
    }
    TRY(charge_alias(reader, found->value, depth));
    *out = setting_copy(reader->memory, found->value);
    if (!*out) {
        return FAIL_MEMORY(reader->error);
    }
    (*out)->key = NULL;
    return IKB_OK;
}

static ikb_status remember_anchor(yaml_reader *reader, const char *name, const setting *value) {
    if (++reader->anchor_count > ANCHOR_LIMIT) {
        return SETTING_FAIL(value, reader->error, "there are more than %d anchors", ANCHOR_LIMIT);
    }
    anchor *made = ARENA_NEW(reader->memory, anchor, 1);
    if (!made) {
        return FAIL_MEMORY(reader->error);
    }
    *made = (anchor){name, value, reader->anchors};
    reader->anchors = made;
    return IKB_OK;
}

static ikb_status read_scalar(setting *value, yaml_reader *reader) {
    const char *text = (const char *)reader->event.data.scalar.value;
    if (strlen(text) != reader->event.data.scalar.length) {
        return SETTING_FAIL(value, reader->error, "text cannot hold a NUL character");
    }
    bool is_null = reader->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
                   (!text[0] || strcmp(text, "~") == 0 || strcasecmp(text, "null") == 0);
    value->kind = is_null ? SETTING_EMPTY : SETTING_TEXT;
    char *copy = is_null ? NULL : take_bytes(reader, strlen(text) + 1);
    value->text = copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
    return arena_status(reader->memory, reader->error);
}

typedef struct keyed_line {
    const char *key;
    int line;
} keyed_line;

static int compare_keys(const void *a, const void *b) {
    const keyed_line *first = a;
    const keyed_line *second = b;
    int order = strcmp(first->key, second->key);
    return order != 0 ? order : first->line - second->line;
}

static ikb_status refuse_repeated_keys(const setting *map, yaml_reader *reader) {
    keyed_line *keys = take_bytes(reader, (size_t)map->count * sizeof *keys);
    if (!keys) {
        return FAIL_MEMORY(reader->error);
    }
    size_t count = 0;
    SETTING_EACH(entry, map) {
        keys[count++] = (keyed_line){entry->key, entry->line};
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    for (size_t i = 1; i < count; i++) {
        if (strcmp(keys[i - 1].key, keys[i].key) == 0) {
            return FAIL(reader->error, IKB_BAD_INPUT,
                        "%s:%d: the key '%.80s' is given twice (first at line %d)", map->source,
                        keys[i].line, keys[i].key, keys[i - 1].line);
        }
    }
    return IKB_OK;
}

static ikb_status add_entry(setting *map, setting *entry, yaml_reader *reader) {
    if (map->count == KEY_LIMIT) {
        return SETTING_FAIL(&reader->place, reader->error, "one map has more than %d keys",
                            KEY_LIMIT);
    }
    setting_append(map, entry);
    return IKB_OK;
}

/* YAML's `<<` key: the entries of other maps, where this one has none of its own. */
static ikb_status apply_merge_key(setting *map, yaml_reader *reader) {
    const setting *merged = setting_find(map, "<<");
    setting_remove(map, "<<");
    SETTING_EACH_OF(other, merged) {
        TRY(setting_expect(other, SETTING_MAP, reader->error));
        TRY(charge_alias(reader, other, 0));
        SETTING_EACH(entry, other) {
            if (!setting_find(map, entry->key)) {
                TRY(add_entry(map, setting_copy(reader->memory, entry), reader));
            }
        }
    }
    return IKB_OK;
}

static ikb_status read_value(setting **out, yaml_reader *reader, int depth);

static ikb_status read_list(setting *list, yaml_reader *reader, int depth) {
    list->kind = SETTING_LIST;
    TRY(advance(reader));
    while (reader->event.type != YAML_SEQUENCE_END_EVENT) {
        setting *item;
        TRY(read_value(&item, reader, depth + 1));
        setting_append(list, item);
        TRY(advance(reader));
    }
    return IKB_OK;
}

static ikb_status read_map(setting *map, yaml_reader *reader, int depth) {
    map->kind = SETTING_MAP;
    TRY(advance(reader));
    while (reader->event.type != YAML_MAPPING_END_EVENT) {
        setting *key;
        setting *value;
        TRY(read_value(&key, reader, depth + 1));
        if (key->kind != SETTING_TEXT) {
            return SETTING_FAIL(key, reader->error, "a key must be a name");
        }
        TRY(advance(reader));
        TRY(read_value(&value, reader, depth + 1));
        value->key = key->text;
        value->line = key->line;
        TRY(add_entry(map, value, reader));
        TRY(advance(reader));
    }
    TRY(refuse_repeated_keys(map, reader));
    return apply_merge_key(map, reader);
}

/* Reads the value that starts at the current event, and stops on its last event. */
static ikb_status read_value(setting **out, yaml_reader *reader, int depth) {
    yaml_event_type_t type = reader->event.type;
    if (depth > DEPTH_LIMIT) {
        return refuse_depth(reader);
    }
    if (++reader->value_count > VALUE_LIMIT) {
        return SETTING_FAIL(&reader->place, reader->error, "there are more than %d keys and values",
                            VALUE_LIMIT);
    }
    if (type == YAML_ALIAS_EVENT) {
        return read_alias(out, reader, depth);
    }
    /* The events that start a scalar, a list and a map all begin with an anchor and a tag. */
    const char *tag = (const char *)reader->event.data.scalar.tag;
    const char *name = (const char *)reader->event.data.scalar.anchor;
    if (tag && (strstr(tag, "tag:yaml.org,2002:") != tag || strchr(tag, '/'))) {
        return SETTING_FAIL(&reader->place, reader->error, "the tag '%.80s' is not supported", tag);
    }
    name = name ? text_print(reader->memory, "%s", name) : NULL;
    setting *value = take_bytes(reader, sizeof *value);
    if (!value) {
        return FAIL_MEMORY(reader->error);
    }
    *value = (setting){.source = reader->place.source, .line = reader->place.line};
    *out = value;
    TRY(type == YAML_SCALAR_EVENT           ? read_scalar(value, reader)
        : type == YAML_SEQUENCE_START_EVENT ? read_list(value, reader, depth)
                                            : read_map(value, reader, depth));
    return name ? remember_anchor(reader, name, value) : IKB_OK;
}

/* Empty documents, as a stray `---` makes, are passed over. */
static ikb_status read_stream(setting **root, yaml_reader *reader) {
    *root = NULL;
    TRY(advance(reader));
    TRY(advance(reader));
    while (reader->event.type == YAML_DOCUMENT_START_EVENT) {
        setting *value;
        TRY(advance(reader));
        TRY(read_value(&value, reader, 0));
        if (value->kind != SETTING_EMPTY && *root) {
            return SETTING_FAIL(value, reader->error,
                                "a second document starts here; list several scenarios under "
                                "'scenarios:' instead");
        }
        *root = value->kind != SETTING_EMPTY ? value : *root;
        TRY(advance(reader));
        TRY(advance(reader));
    }
    if (!*root) {
        return FAIL(reader->error, IKB_BAD_INPUT, "%s: the file is empty", reader->place.source);
    }
    return arena_status(reader->memory, reader->error);
}

static ikb_status check_version(setting *root, ikb_error *error) {
    const setting *given = setting_get(root, "version");
    int version = DOCUMENT_VERSION;
    TRY(setting_integer(&version, given, 1, INT32_MAX, error));
    if (version > DOCUMENT_VERSION) {
        return SETTING_FAIL(given, error,
                            "this file is of version %d, and needs a newer ikbench: %s reads up to "
                            "version %d",
                            version, ikb_version(), DOCUMENT_VERSION);
    }
    setting_remove(root, "version");
    return IKB_OK;
}

ikb_status document_parse(setting **root, arena *memory, const char *text, const char *source,
                          ikb_error *error) {
    yaml_reader reader = {.text = text, .memory = memory, .error = error};
    reader.place.source = text_print(memory, "%s", source);
    if (!reader.place.source || !yaml_parser_initialize(&reader.parser)) {
        return FAIL_MEMORY(error);
    }
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)text, strlen(text));
    ikb_status status = read_stream(root, &reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    TRY(status);
    TRY(setting_expect(*root, SETTING_MAP, error));
    return check_version(*root, error);
}

ikb_status document_read(setting **root, arena *memory, const char *path, ikb_error *error) {
    char *text;
    size_t length;
    TRY(text_read_file(&text, &length, path, error));
    ikb_status status = strlen(text) == length
                            ? document_parse(root, memory, text, path, error)
                            : FAIL(error, IKB_BAD_INPUT, "%s: this is not a text file", path);
    free(text);
    return status;
}
