#include "scenarios/formats/mjcf/tree.h"

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text_file.h"
#include "scenarios/formats/bounds.h"
#include "scenarios/formats/xml.h"

/* Reads one file. The children of an included file's root go to the parent of its <include>. */
typedef struct tree_reader {
    mjcf_files *files;
    mjcf_file *file;
    mjcf_node *root; /* of the whole model; NULL until it is met */
    mjcf_node *open; /* the element that gains the next one */
} tree_reader;

static ikb_status read_named_file(tree_reader *reader, const mjcf_node *naming,
                                  const mjcf_node *within, ikb_error *error);

const char *mjcf_attribute(const mjcf_node *node, const char *name) {
    return xml_attribute(node->attributes, name);
}

void mjcf_locate(const mjcf_node *node, ikb_error *error) {
    const char *name = mjcf_attribute(node, "name");
    if (name && *name) {
        error_prefix(error, "%s:%ld: %.80s '%.200s': ", node->file->path, node->line, node->name,
                     name);
    } else {
        error_prefix(error, "%s:%ld: <%.80s>: ", node->file->path, node->line, node->name);
    }
}

ikb_status mjcf_require(const char **value, const mjcf_node *node, const char *name,
                        ikb_error *error) {
    *value = mjcf_attribute(node, name);
    return *value && **value ? IKB_OK : MJCF_FAIL(node, error, "it has no %s", name);
}

static const char *path_beside(arena *memory, const char *file, const char *folder,
                               const char *name) {
    const char *slash = strrchr(file, '/');
    int length = !slash || folder[0] == '/' ? 0 : (int)(slash + 1 - file);
    bool needs_slash = *folder && !text_ends_with(folder, "/");
    return text_print(memory, "%.*s%s%s%s", length, file, folder, needs_slash ? "/" : "", name);
}

const char *mjcf_find_file(arena *memory, const char *name, const char *folder,
                           const mjcf_node *naming, const mjcf_node *root) {
    if (name[0] == '/') {
        return name;
    }
    const char *usual = path_beside(memory, root->file->path, folder, name);
    if (!usual || naming->file == root->file || access(usual, F_OK) == 0) {
        return usual;
    }
    const char *nearby = path_beside(memory, naming->file->path, "", name);
    return !nearby || access(nearby, F_OK) == 0 ? nearby : usual;
}

static mjcf_node *copy_element(const tree_reader *reader, const xml_element *element) {
    arena *memory = reader->files->memory;
    int count = 0;
    while (element->attributes[count]) {
        count++;
    }
    mjcf_node *node = TRY_NEW(memory, mjcf_node, 1);
    const char **attributes = TRY_NEW(memory, const char *, count + 1);
    if (!node || !attributes) {
        return NULL;
    }
    for (int i = 0; i < count; i++) {
        attributes[i] = text_print(memory, "%s", element->attributes[i]);
    }
    *node = (mjcf_node){text_print(memory, "%s", element->name),
                        attributes,
                        reader->file,
                        element->line,
                        .depth = reader->open ? reader->open->depth + 1 : 1,
                        .parent = reader->open};
    return arena_status(memory, NULL) == IKB_OK ? node : NULL;
}

static ikb_status open_root(tree_reader *reader, mjcf_node *node, ikb_error *error) {
    if (reader->root) {
        return IKB_OK;
    }
    reader->root = reader->open = node;
    return mjcf_is(node, "mujoco")
               ? IKB_OK
               : FAIL(error, IKB_BAD_INPUT, "an MJCF model starts with <mujoco>, not <%.80s>%s",
                      node->name,
                      mjcf_is(node, "mujocoinclude") ? "; give the file that includes this one"
                                                     : "");
}

static ikb_status on_open(void *context, const xml_element *element, ikb_error *error) {
    tree_reader *reader = context;
    mjcf_node *parent = reader->open;
    if (++reader->files->elements > MJCF_ELEMENT_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "more elements than the limit of %d", MJCF_ELEMENT_LIMIT);
    }
    mjcf_node *node = copy_element(reader, element);
    if (!node) {
        return FAIL_MEMORY(error);
    }
    if (element->depth == 1) {
        return open_root(reader, node, error);
    }
    if (node->depth > XML_DEPTH_LIMIT || mjcf_is(parent, "include")) {
        return node->depth > XML_DEPTH_LIMIT
                   ? FAIL(error, IKB_BAD_INPUT, "elements nest deeper than the limit of %d",
                          XML_DEPTH_LIMIT)
                   : FAIL(error, IKB_BAD_INPUT, "an <include> cannot hold other elements");
    }
    reader->open = node;
    if (mjcf_is(node, "include")) {
        tree_reader included = {.files = reader->files, .root = reader->root, .open = parent};
        return read_named_file(&included, node, reader->root, error);
    }
    *(parent->last ? &parent->last->next : &parent->first) = node;
    parent->last = node;
    return IKB_OK;
}

static void on_close(void *context, int depth) {
    tree_reader *reader = context;
    reader->open = depth > 1 ? reader->open->parent : reader->open;
}

static ikb_status check_openers(const mjcf_file *file, ikb_error *error) {
    int depth = 0;
    for (const mjcf_file *opener = file->opener; opener; opener = opener->opener, depth++) {
        if (strcmp(opener->identity, file->identity) == 0) {
            return FAIL(error, IKB_BAD_INPUT, "a cycle: %s includes itself", file->path);
        }
    }
    return depth <= MJCF_INCLUDE_DEPTH_LIMIT
               ? IKB_OK
               : FAIL(error, IKB_BAD_INPUT, "files include others deeper than the limit of %d",
                      MJCF_INCLUDE_DEPTH_LIMIT);
}

static ikb_status read_text(tree_reader *reader, source *text, const mjcf_file *opener,
                            ikb_error *error) {
    mjcf_files *files = reader->files;
    files->bytes += text->length;
    if (files->opened.count >= MJCF_FILE_LIMIT || files->bytes > FILE_SIZE_LIMIT) {
        return FAIL(error, IKB_BAD_INPUT, "the model's files pass the limit of %d, or of 1 GiB",
                    MJCF_FILE_LIMIT);
    }
    mjcf_file *file = TRY_NEW(files->memory, mjcf_file, 1);
    if (!file || !TRY_APPEND(files->memory, files->opened, file)) {
        return FAIL_MEMORY(error);
    }
    char *resolved = realpath(text->path, NULL);
    *file = (mjcf_file){text->path,
                        text_print(files->memory, "%s", resolved ? resolved : text->path), opener};
    free(resolved);
    TRY(arena_status(files->memory, error));
    TRY(check_openers(file, error));
    reader->file = file;
    return xml_walk(text, &(xml_visitor){"mujoco", reader, on_open, on_close}, &file->notices,
                    error);
}

static ikb_status read_named_file(tree_reader *reader, const mjcf_node *naming,
                                  const mjcf_node *within, ikb_error *error) {
    const char *name = mjcf_attribute(naming, "file");
    if (!name || !*name) {
        return FAIL(error, IKB_BAD_INPUT, "<%s> has no file", naming->name);
    }
    source text = {.path = mjcf_find_file(reader->files->memory, name, "", naming, within)};
    struct stat about;
    if (!text.path) {
        return FAIL_MEMORY(error);
    }
    if (stat(text.path, &about) == 0 && !S_ISREG(about.st_mode)) {
        return FAIL(error, IKB_BAD_INPUT, "%s is not an ordinary file", text.path);
    }
    ikb_status status = text_read_file(&text.bytes, &text.length, text.path, error);
    status = status == IKB_OK ? read_text(reader, &text, naming->file, error) : status;
    free(text.bytes);
    return status;
}

ikb_status mjcf_tree_read(const mjcf_node **root, mjcf_files *files, source *text,
                          ikb_error *error) {
    tree_reader reader = {.files = files};
    TRY(read_text(&reader, text, NULL, error));
    *root = reader.root;
    return IKB_OK;
}

ikb_status mjcf_tree_open(const mjcf_node **root, mjcf_files *files, const mjcf_node *naming,
                          const mjcf_node *within, ikb_error *error) {
    tree_reader reader = {.files = files};
    ikb_status status = read_named_file(&reader, naming, within, error);
    if (status != IKB_OK) {
        mjcf_locate(naming, error);
    }
    *root = reader.root;
    return status;
}

ikb_status mjcf_files_finish(mjcf_files *files, ikb_status status, ikb_error *error) {
    for (int i = 0; i < files->opened.count; i++) {
        mjcf_file *file = files->opened.items[i];
        status = notices_finish(&file->notices, file->path, status, error);
    }
    return status;
}
