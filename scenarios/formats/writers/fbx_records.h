/* Writes the records of an FBX file, in either encoding. fbx/tree.h reads them. */
#ifndef IKBENCH_WRITERS_FBX_RECORDS_H
#define IKBENCH_WRITERS_FBX_RECORDS_H

#include <stdio.h>

#include "scenarios/formats/bounds.h"
#include "scenarios/formats/fbx/tree.h"

typedef struct fbx_output {
    bool is_binary;
    int version;
    LIST(char) bytes;
    struct fbx_open_record {
        size_t start;
        bool has_block; /* the braces, or the closing record, that children need */
    } open[FBX_DEPTH_LIMIT + 1];
    int depth;
    bool failed; /* out of memory */
} fbx_output;

void fbx_start_file(fbx_output *output, bool is_binary, int version);
/* Writes the file and frees it. A binary file's footer starts with 16 bytes that must suit its
 * FileId and CreationTime. */
ikb_status fbx_finish_file(FILE *out, fbx_output *output, const char *footer, ikb_error *error);

/* Starts a record whose children follow. `types` has a letter for each value: I for an int, L for
 * an int64_t, D for a double, S for a string, R for the bytes of an fbx_span, and N for two
 * strings, an object's name and class. */
void fbx_open(fbx_output *output, const char *name, const char *types, ...);
/* The same with the name and values of a record that was read, in this encoding. */
void fbx_open_copy(fbx_output *output, const fbx_tree *tree, const fbx_record *record);
void fbx_close(fbx_output *output);

/* Records with no children. An array's type is one of i, l, f and d. */
void fbx_put(fbx_output *output, const char *name, const char *types, ...);
void fbx_put_array(fbx_output *output, const char *name, char type, const double *values,
                   int count);

/* Starts an object. Its class is spelt in two ways: as a record's name, and within its own. */
void fbx_open_object(fbx_output *output, const char *record, int64_t id, const char *name,
                     const char *class_name, const char *subclass);
/* `property` is NULL for a connection to the owner itself. */
void fbx_connect(fbx_output *output, int64_t member, int64_t owner, const char *property);
/* One entry of the Definitions. */
void fbx_define(fbx_output *output, const char *record, int count);

#endif
