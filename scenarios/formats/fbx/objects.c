#include "scenarios/formats/fbx/objects.h"

#include <math.h>

#include "base/text_file.h"
#include "scenarios/formats/bounds.h"

enum { FIRST_PROPERTY_VALUE = 4 }; /* after its name, two types and flags */

bool fbx_is(const fbx_document *document, const fbx_object *object, const char *class_name,
            const char *subclass) {
    return fbx_span_is(object->record->name, class_name) &&
           (!subclass ||
            fbx_span_is(fbx_value_at(&document->tree, object->record, 2).bytes, subclass));
}

/* Text has "Class::name", and a binary file "name", a NUL, 1, "Class". */
fbx_span fbx_name(const fbx_document *document, const fbx_object *object) {
    fbx_span name = fbx_value_at(&document->tree, object->record, 1).bytes;
    if (name.length == 0) {
        return (fbx_span){"", 0};
    }
    size_t length = strnlen(name.start, name.length);
    const char *mark = length == name.length ? memmem(name.start, length, "::", 2) : NULL;
    const char *start = mark ? mark + 2 : name.start;
    return (fbx_span){start, length - (size_t)(start - name.start)};
}

/* Older exporters write names in Windows-1252. */
ikb_status fbx_copy_name(char **name, arena *memory, const fbx_document *document,
                         const fbx_object *object) {
    const fbx_tree *tree = &document->tree;
    fbx_span written = fbx_name(document, object);
    if (written.length > NAME_LENGTH_LIMIT) {
        return fbx_refuse(tree, written.start, "a name is longer than the limit of %d bytes",
                          NAME_LENGTH_LIMIT);
    }
    char *text = strndup(written.start, written.length);
    ikb_status status = text ? text_decode(&text, &written.length, tree->file->path, tree->error)
                             : FAIL_MEMORY(tree->error);
    *name = status == IKB_OK ? text_print(memory, "%s", text) : NULL;
    free(text);
    return status == IKB_OK ? arena_status(memory, tree->error) : status;
}

ikb_status fbx_read_property(double *numbers, int count, const fbx_document *document,
                             const fbx_object *object, const char *name) {
    const fbx_tree *tree = &document->tree;
    const fbx_record *found =
        fbx_find_labelled(tree, fbx_find(object->record, "Properties70"), name);
    found =
        found ? found : fbx_find_labelled(tree, fbx_find(object->defaults, "Properties70"), name);
    for (int i = 0; found && i < count; i++) {
        fbx_value value = fbx_value_at(tree, found, FIRST_PROPERTY_VALUE + i);
        if (value.kind != FBX_NUMBER || !isfinite(value.number)) {
            return fbx_refuse(tree, found->name.start, "%s is missing a number, or is not finite",
                              name);
        }
        numbers[i] = value.number;
    }
    return IKB_OK;
}

bool fbx_is_muted(const fbx_document *document, const fbx_object *object, const char *name) {
    const fbx_tree *tree = &document->tree;
    const fbx_record *found =
        fbx_find_labelled(tree, fbx_find(object->record, "Properties70"), name);
    fbx_span flags = fbx_value_at(tree, found, FIRST_PROPERTY_VALUE - 1).bytes;
    return flags.length > 0 && memchr(flags.start, 'M', flags.length);
}

static ikb_status list_objects(fbx_document *document) {
    static const char *const classes[] = {"Model", "AnimationStack", "AnimationLayer"};
    const fbx_tree *tree = &document->tree;
    const fbx_record *definitions = fbx_find(tree->records.items, "Definitions");
    const fbx_record *templates[COUNT_OF(classes)];
    for (size_t i = 0; i < COUNT_OF(classes); i++) {
        templates[i] =
            fbx_find(fbx_find_labelled(tree, definitions, classes[i]), "PropertyTemplate");
    }
    const fbx_record *all = fbx_find(tree->records.items, "Objects");
    size_t count = 0;
    for (const fbx_record *each = NULL; (each = fbx_next(all, each));) {
        count++;
    }
    document->objects = TRY_NEW(&document->memory, fbx_object, count);
    TRY(arena_status(&document->memory, tree->error));
    for (const fbx_record *each = NULL; (each = fbx_next(all, each));) {
        fbx_object *object = &document->objects[document->object_count++];
        *object = (fbx_object){fbx_value_at(tree, each, 0).integer, each, .node = -1};
        for (size_t i = 0; i < COUNT_OF(classes); i++) {
            object->defaults =
                fbx_span_is(each->name, classes[i]) ? templates[i] : object->defaults;
        }
    }
    return IKB_OK;
}

typedef struct numbered {
    int64_t id;
    fbx_object *object;
} numbered;

static int compare_ids(const void *one, const void *other) {
    int64_t first = ((const numbered *)one)->id;
    int64_t second = ((const numbered *)other)->id;
    return (first > second) - (first < second);
}

static fbx_object *find_object(fbx_document *document, const numbered *sorted, fbx_value id) {
    if (id.kind != FBX_NUMBER) {
        return NULL;
    }
    const numbered *found = bsearch(&(numbered){id.integer}, sorted, (size_t)document->object_count,
                                    sizeof *sorted, compare_ids);
    return id.integer == 0 ? &document->root : found ? found->object : NULL;
}

/* Each is C: "OO", member, owner or C: "OP", member, owner, "property". They are taken from the
 * last, as each goes to the front of its lists. */
static ikb_status connect_objects(fbx_document *document, const numbered *sorted) {
    const fbx_tree *tree = &document->tree;
    const fbx_record *all = fbx_find(tree->records.items, "Connections");
    if (!all) {
        return fbx_refuse(tree, tree->file->bytes + tree->file->length,
                          "the file has no Connections; is it truncated?");
    }
    fbx_link *links = TRY_NEW(&document->memory, fbx_link, 2 * all->size);
    TRY(arena_status(&document->memory, tree->error));
    for (const fbx_record *each = all + all->size - 1; each > all; each--) {
        fbx_span kind = fbx_value_at(tree, each, 0).bytes;
        fbx_object *member = find_object(document, sorted, fbx_value_at(tree, each, 1));
        fbx_object *owner = find_object(document, sorted, fbx_value_at(tree, each, 2));
        if (member && owner && (fbx_span_is(kind, "OO") || fbx_span_is(kind, "OP"))) {
            fbx_span property = fbx_value_at(tree, each, 3).bytes;
            *links = (fbx_link){member, property, owner->members};
            owner->members = links++;
            *links = (fbx_link){owner, property, member->owners};
            member->owners = links++;
        }
    }
    return IKB_OK;
}

/* FBX 8 has a coarser tick, which a header of version 1004 may also choose or decline. */
static double find_tick_rate(const fbx_tree *tree) {
    enum { OLD_TIME_CODE = 127 };
    const fbx_record *header = fbx_find(tree->records.items, "FBXHeaderExtension");
    const fbx_record *choice = fbx_find(fbx_find(header, "OtherFlags"), "TCDefinition");
    bool chooses =
        choice && fbx_value_at(tree, fbx_find(header, "FBXHeaderVersion"), 0).number >= 1004;
    bool is_old =
        chooses ? fbx_value_at(tree, choice, 0).integer == OLD_TIME_CODE : tree->version < 8000;
    return is_old ? FBX_7_TICKS_PER_SECOND : 141120000;
}

ikb_status fbx_index_objects(fbx_document *document) {
    const fbx_tree *tree = &document->tree;
    document->root = (fbx_object){.record = tree->records.items, .node = -1};
    document->settings.record = fbx_find(tree->records.items, "GlobalSettings");
    document->ticks_per_second = find_tick_rate(tree);
    TRY(list_objects(document));
    numbered *sorted = TRY_NEW(&document->memory, numbered, document->object_count);
    TRY(arena_status(&document->memory, tree->error));
    for (int i = 0; i < document->object_count; i++) {
        sorted[i] = (numbered){document->objects[i].id, &document->objects[i]};
    }
    qsort(sorted, (size_t)document->object_count, sizeof *sorted, compare_ids);
    return connect_objects(document, sorted);
}
