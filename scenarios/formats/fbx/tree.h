/* An FBX file as its tree of records, each with a name, values and children. binary.c and text.c
 * parse the two encodings. Arrays stay in the file until asked for, so meshes cost nothing. */
#ifndef IKBENCH_FORMATS_FBX_TREE_H
#define IKBENCH_FORMATS_FBX_TREE_H

#include "base/list.h"
#include "scenarios/formats/readers.h"

enum { FBX_FIRST_WIDE_VERSION = 7500, FBX_FOOTER_CODE_SIZE = 16 };

/* Bytes of the file. */
typedef struct fbx_span {
    const char *start;
    size_t length;
} fbx_span;

typedef enum fbx_kind { FBX_ABSENT, FBX_NUMBER, FBX_TEXT, FBX_ARRAY } fbx_kind;

typedef struct fbx_value {
    fbx_kind kind;
    char element;  /* of a binary array: its type's letter */
    bool deflated; /* likewise */
    double number;
    int64_t integer; /* a whole number exactly; an array's count */
    fbx_span bytes;  /* of text or an array */
} fbx_value;

/* Its descendants follow it directly. */
typedef struct fbx_record {
    fbx_span name;
    int first_value, value_count;
    int size;       /* itself and its descendants */
    bool has_block; /* for children, even if it is empty */
    const char *values_end;
} fbx_record;

typedef struct fbx_tree {
    const source *file;
    bool is_binary;
    int version;              /* 7400 is 7.4 */
    LIST(fbx_record) records; /* the first stands for the file */
    LIST(fbx_value) values;
    char footer_code[FBX_FOOTER_CODE_SIZE]; /* what follows the records of a binary file */
    size_t numbers_read;                    /* from arrays */
    ikb_error *error;
} fbx_tree;

/* The tree is to be freed even on failure. */
ikb_status fbx_tree_read(fbx_tree *tree, const source *file, ikb_error *error);
void fbx_tree_free(fbx_tree *tree);

/* Puts the file and the line or byte of `at` before the message. Gives IKB_BAD_INPUT. */
ikb_status fbx_refuse(const fbx_tree *tree, const char *at, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

bool fbx_span_is(fbx_span span, const char *text);

/* These take NULL for a record with no values or children, and give NULL for none. */
const fbx_record *fbx_next(const fbx_record *parent, const fbx_record *child /* NULL: first */);
const fbx_record *fbx_find(const fbx_record *parent, const char *name);
/* The last child whose first value is `label`. */
const fbx_record *fbx_find_labelled(const fbx_tree *tree, const fbx_record *parent,
                                    const char *label);
fbx_value fbx_value_at(const fbx_tree *tree, const fbx_record *record, int index);

/* Replaces `numbers`, which are on the heap, with a record's array. */
ikb_status fbx_read_array(number_list *numbers, fbx_tree *tree, const fbx_record *record);

/* ---- Between tree.c and the parsers ---- */

ikb_status fbx_add_record(fbx_tree *tree, fbx_span name, int depth);
/* To the last record. */
ikb_status fbx_add_value(fbx_tree *tree, fbx_value value);
ikb_status fbx_set_version(fbx_tree *tree, const char *at, double version);

ikb_status fbx_parse_binary(fbx_tree *tree);
ikb_status fbx_parse_text(fbx_tree *tree);
ikb_status fbx_decode_binary(double *numbers, const fbx_tree *tree, fbx_value array);
ikb_status fbx_decode_text(double *numbers, const fbx_tree *tree, fbx_value array);

#endif
