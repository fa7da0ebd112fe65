/* Writes a set of files into a folder, never over one that is there. */
#ifndef IKBENCH_BASE_FRESH_FILES_H
#define IKBENCH_BASE_FRESH_FILES_H

#include "base/output_file.h"
#include "base/text.h"

enum { FRESH_FILE_LIMIT = 8 };

/* Start from {0}. */
typedef struct fresh_files {
    arena memory;
    output_file files[FRESH_FILE_LIMIT];
    int count;
} fresh_files;

/* Makes the folder if need be. */
ikb_status fresh_open(FILE **out, fresh_files *set, const char *folder, const char *name,
                      ikb_error *error);
/* Keeps the files if `status` is IKB_OK, and otherwise none of them. Gives the final status. */
ikb_status fresh_finish(fresh_files *set, ikb_status status, ikb_error *error);

#endif
