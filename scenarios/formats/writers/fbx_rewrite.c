/* Writes an FBX file again with one more clip. Its records are copied as they are, in its own
 * version and encoding, but for those that count the objects or choose the clip to play. */
#include "scenarios/formats/writers/fbx_clip.h"

typedef struct rewriter {
    fbx_output *output;
    const fbx_tree *tree;
    fbx_clip clip;
    const fbx_record *section; /* the one being copied */
} rewriter;

static bool is_labelled(const rewriter *self, const fbx_record *record, const char *label) {
    return fbx_span_is(fbx_value_at(self->tree, record, 0).bytes, label);
}

static bool in_section(const rewriter *self, const char *name) {
    return fbx_span_is(self->section->name, name);
}

/* A file has one rate, which stays that of its own clips. */
static bool takes_timing(const rewriter *self) {
    return in_section(self, "GlobalSettings") && self->clip.keys->source->clips.count == 0;
}

static bool is_replaced(const rewriter *self, const fbx_record *record) {
    static const char *const timing[] = {"TimeMode", "CustomFrameRate", "TimeSpanStart",
                                         "TimeSpanStop"};
    for (size_t i = 0; takes_timing(self) && i < COUNT_OF(timing); i++) {
        if (is_labelled(self, record, timing[i])) {
            return true;
        }
    }
    return (in_section(self, "Documents") && is_labelled(self, record, "ActiveAnimStackName")) ||
           (in_section(self, "Takes") && fbx_span_is(record->name, "Current"));
}

/* The clip comes before the file's own, as the first is the one that importers play. */
static void put_first_children(const rewriter *self, const fbx_record *record) {
    bool has_properties = fbx_span_is(record->name, "Properties70");
    if (has_properties && takes_timing(self)) {
        fbx_clip_put_timing(self->output, &self->clip);
    } else if (has_properties && in_section(self, "Documents")) {
        fbx_clip_put_choice(self->output, &self->clip);
    } else if (record == self->section && in_section(self, "Objects")) {
        fbx_clip_put_objects(self->output, &self->clip);
    } else if (record == self->section && in_section(self, "Takes")) {
        fbx_clip_put_take(self->output, &self->clip);
    }
}

static void define_new_classes(const rewriter *self) {
    for (int i = 0; i < FBX_CLIP_CLASS_COUNT; i++) {
        if (!fbx_find_labelled(self->tree, self->section, fbx_clip_classes[i])) {
            fbx_define(self->output, fbx_clip_classes[i], fbx_clip_count(&self->clip, i));
        }
    }
}

static void put_last_children(const rewriter *self) {
    if (in_section(self, "Definitions")) {
        define_new_classes(self);
    } else if (in_section(self, "Connections")) {
        fbx_clip_put_connections(self->output, &self->clip);
    }
}

/* `parent` is the Definitions, or one class in them. */
static void put_count(const rewriter *self, const fbx_record *count, const fbx_record *parent) {
    int64_t total = fbx_value_at(self->tree, count, 0).integer & INT32_MAX;
    for (int i = 0; i < FBX_CLIP_CLASS_COUNT; i++) {
        if (parent == self->section || is_labelled(self, parent, fbx_clip_classes[i])) {
            total += fbx_clip_count(&self->clip, i);
        }
    }
    fbx_put(self->output, "Count", "I", (int)total);
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than FBX_DEPTH_LIMIT */
static void copy_record(const rewriter *self, const fbx_record *record) {
    fbx_open_copy(self->output, self->tree, record);
    if (record->has_block) {
        put_first_children(self, record);
    }
    for (const fbx_record *child = NULL; (child = fbx_next(record, child));) {
        if (in_section(self, "Definitions") && fbx_span_is(child->name, "Count")) {
            put_count(self, child, record);
        } else if (!is_replaced(self, child)) {
            copy_record(self, child);
        }
    }
    if (record->has_block && record == self->section) {
        put_last_children(self);
    }
    fbx_close(self->output);
}

static int64_t highest_id(const fbx_tree *tree) {
    const fbx_record *objects = fbx_find(tree->records.items, "Objects");
    int64_t highest = 0;
    for (const fbx_record *each = NULL; (each = fbx_next(objects, each));) {
        int64_t id = fbx_value_at(tree, each, 0).integer;
        highest = id > highest ? id : highest;
    }
    return highest;
}

static ikb_status copy_file(FILE *out, const fbx_tree *tree, const motion_keys *keys) {
    const fbx_scene *scene = keys->source->player_data;
    if (tree->file->length != scene->file_length) {
        return FAIL(tree->error, IKB_FAILED, "%s has changed since it was read", tree->file->path);
    }
    int64_t last_id = highest_id(tree);
    if (last_id > INT64_MAX - INT32_MAX) {
        return FAIL(tree->error, IKB_BAD_INPUT, "the ids in %s leave no room for more objects",
                    tree->file->path);
    }
    fbx_output output;
    rewriter self = {
        &output, tree, {keys, scene->nodes.items, 1, scene->ticks_per_second, last_id + 1}};
    fbx_start_file(&output, tree->is_binary, tree->version);
    while ((self.section = fbx_next(tree->records.items, self.section))) {
        copy_record(&self, self.section);
    }
    return fbx_finish_file(out, &output, tree->footer_code, tree->error);
}

ikb_status fbx_rewrite(FILE *out, const motion_keys *keys, ikb_error *error) {
    source original = {.path = keys->source->path};
    fbx_tree tree = {0};
    ikb_status status = source_load(&original, error);
    status = status == IKB_OK ? fbx_tree_read(&tree, &original, error) : status;
    status = status == IKB_OK ? copy_file(out, &tree, keys) : status;
    fbx_tree_free(&tree);
    free(original.bytes);
    return status;
}
