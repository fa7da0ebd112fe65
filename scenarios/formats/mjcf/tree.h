/* An MJCF file as a tree of elements, with each <include> replaced by what it includes. */
#ifndef IKBENCH_FORMATS_MJCF_TREE_H
#define IKBENCH_FORMATS_MJCF_TREE_H

#include "scenarios/formats/notices.h"
#include "scenarios/formats/readers.h"
#include "solvers/core/error.h"

typedef struct mjcf_file {
    const char *path;
    const char *identity;           /* the same for every path to one file */
    const struct mjcf_file *opener; /* the file that names this one, or NULL */
    notice_list notices;
} mjcf_file;

typedef struct mjcf_node {
    const char *name;
    const char **attributes; /* as in an xml_element */
    mjcf_file *file;
    long line;
    int depth;
    struct mjcf_node *parent, *first, *last, *next;
} mjcf_node;

/* Every file that one rig has drawn on. The limits are on their sum. */
typedef struct mjcf_files {
    arena *memory;
    LIST(mjcf_file *) opened;
    size_t bytes;
    int elements;
} mjcf_files;

#define MJCF_EACH(child, parent)                                                                   \
    for (const mjcf_node *(child) = (parent)->first; (child); (child) = (child)->next)

/* Gives IKB_BAD_INPUT, with "FILE:LINE: ELEMENT 'NAME': " before the message. */
#define MJCF_FAIL(node, error, ...)                                                                \
    (error_set(error, __VA_ARGS__), mjcf_locate(node, error), IKB_BAD_INPUT)

#define MJCF_NOTICE(node, subject, ...)                                                            \
    notices_add(&(node)->file->notices, (node)->line, subject, __VA_ARGS__)

void mjcf_locate(const mjcf_node *node, ikb_error *error);

ikb_status mjcf_tree_read(const mjcf_node **root, mjcf_files *files, source *text,
                          ikb_error *error);
/* The model in the file that `naming`, a <model> asset of the tree `within`, refers to. */
ikb_status mjcf_tree_open(const mjcf_node **root, mjcf_files *files, const mjcf_node *naming,
                          const mjcf_node *within, ikb_error *error);
/* As notices_finish(), for every file. */
ikb_status mjcf_files_finish(mjcf_files *files, ikb_status status, ikb_error *error);

/* Where MuJoCo looks for a file that `naming` refers to as `name`: in `folder` (which may be "")
 * beside the model's main file, or failing that beside the included file that holds the reference.
 * NULL when out of memory. */
const char *mjcf_find_file(arena *memory, const char *name, const char *folder,
                           const mjcf_node *naming, const mjcf_node *root);

/* As written on the element itself, or NULL. */
const char *mjcf_attribute(const mjcf_node *node, const char *name);
/* Refuses one that is absent or empty. */
ikb_status mjcf_require(const char **value, const mjcf_node *node, const char *name,
                        ikb_error *error);

static inline bool mjcf_is(const mjcf_node *node, const char *name) {
    return strcmp(node->name, name) == 0;
}

#endif
