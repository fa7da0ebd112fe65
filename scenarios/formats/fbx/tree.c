#include "scenarios/formats/fbx/tree.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

#include "scenarios/formats/bounds.h"

ikb_status fbx_refuse(const fbx_tree *tree, const char *at, const char *format, ...) {
    ikb_error cause;
    va_list values;
    va_start(values, format);
    (void)vsnprintf(cause.message, sizeof cause.message, format, values);
    va_end(values);
    const source *file = tree->file;
    if (tree->is_binary) {
        return FAIL(tree->error, IKB_BAD_INPUT, "%s: byte %td: %s", file->path, at - file->bytes,
                    cause.message);
    }
    long line = 1;
    for (const char *each = file->bytes; each < at; each++) {
        line += *each == '\n';
    }
    return FAIL(tree->error, IKB_BAD_INPUT, "%s:%ld: %s", file->path, line, cause.message);
}

ikb_status fbx_add_record(fbx_tree *tree, fbx_span name, int depth) {
    if (depth > FBX_DEPTH_LIMIT) {
        return fbx_refuse(tree, name.start, "records nest deeper than the limit of %d",
                          FBX_DEPTH_LIMIT);
    }
    if (tree->records.count == FBX_ITEM_LIMIT) {
        return fbx_refuse(tree, name.start, "more records than the limit of %d", FBX_ITEM_LIMIT);
    }
    fbx_record added = {.name = name, .first_value = tree->values.count, .size = 1};
    return TRY_APPEND(NULL, tree->records, added) ? IKB_OK : FAIL_MEMORY(tree->error);
}

ikb_status fbx_add_value(fbx_tree *tree, fbx_value value) {
    fbx_record *owner = &tree->records.items[tree->records.count - 1];
    if (tree->values.count == FBX_ITEM_LIMIT) {
        return fbx_refuse(tree, owner->name.start, "more values than the limit of %d",
                          FBX_ITEM_LIMIT);
    }
    owner->value_count++;
    return TRY_APPEND(NULL, tree->values, value) ? IKB_OK : FAIL_MEMORY(tree->error);
}

ikb_status fbx_set_version(fbx_tree *tree, const char *at, double version) {
    if (!(version >= 7000 && version < 9000)) {
        return fbx_refuse(tree, at,
                          "FBX version %g is not read; export the file as FBX 2011 (7.1) or later",
                          version / 1000);
    }
    tree->version = (int)version;
    return IKB_OK;
}

ikb_status fbx_tree_read(fbx_tree *tree, const source *file, ikb_error *error) {
    bool is_binary = strncasecmp(file->bytes, FBX_BINARY_OPENING, strlen(FBX_BINARY_OPENING)) == 0;
    *tree = (fbx_tree){.file = file, .is_binary = is_binary, .error = error};
    TRY(fbx_add_record(tree, (fbx_span){file->bytes, 0}, 0));
    TRY(is_binary ? fbx_parse_binary(tree) : fbx_parse_text(tree));
    tree->records.items[0].size = tree->records.count;
    return IKB_OK;
}

void fbx_tree_free(fbx_tree *tree) {
    free(tree->records.items);
    free(tree->values.items);
}

bool fbx_span_is(fbx_span span, const char *text) {
    return span.length == strlen(text) &&
           (span.length == 0 || memcmp(span.start, text, span.length) == 0);
}

const fbx_record *fbx_next(const fbx_record *parent, const fbx_record *child) {
    if (!parent) {
        return NULL;
    }
    const fbx_record *next = child ? child + child->size : parent + 1;
    return next < parent + parent->size ? next : NULL;
}

const fbx_record *fbx_find(const fbx_record *parent, const char *name) {
    const fbx_record *child = fbx_next(parent, NULL);
    while (child && !fbx_span_is(child->name, name)) {
        child = fbx_next(parent, child);
    }
    return child;
}

const fbx_record *fbx_find_labelled(const fbx_tree *tree, const fbx_record *parent,
                                    const char *label) {
    const fbx_record *found = NULL;
    for (const fbx_record *each = NULL; (each = fbx_next(parent, each));) {
        found = fbx_span_is(fbx_value_at(tree, each, 0).bytes, label) ? each : found;
    }
    return found;
}

fbx_value fbx_value_at(const fbx_tree *tree, const fbx_record *record, int index) {
    return record && index < record->value_count ? tree->values.items[record->first_value + index]
                                                 : (fbx_value){FBX_ABSENT};
}

ikb_status fbx_read_array(number_list *numbers, fbx_tree *tree, const fbx_record *record) {
    fbx_value array = fbx_value_at(tree, record, 0);
    numbers->count = 0;
    if (array.kind == FBX_ABSENT) {
        return IKB_OK;
    }
    if (array.kind != FBX_ARRAY || array.integer < 0) {
        return fbx_refuse(tree, record->name.start, "%.*s must be an array",
                          (int)record->name.length, record->name.start);
    }
    size_t allowed = KEY_EXPANSION_ALLOWANCE + KEY_EXPANSION_LIMIT * tree->file->length;
    if ((size_t)array.integer > allowed - tree->numbers_read) {
        return fbx_refuse(tree, record->name.start,
                          "the keys expand past the limit of %d numbers for each byte of the file",
                          KEY_EXPANSION_LIMIT);
    }
    if (array.integer == 0) {
        return IKB_OK;
    }
    tree->numbers_read += (size_t)array.integer;
    double *room = LIST_EXTEND(NULL, *numbers, array.integer);
    if (!room) {
        return FAIL_MEMORY(tree->error);
    }
    return tree->is_binary ? fbx_decode_binary(room, tree, array)
                           : fbx_decode_text(room, tree, array);
}
